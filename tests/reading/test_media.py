import io
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from scrapemind.passage_links import passage_link, place
from scrapemind.reading import limits, read
from scrapemind.reading.formats import ocr
from scrapemind.settings import Settings
from tests.support.documents import picture
from tests.support.server import Reply, article

CAPTIONS = "WEBVTT\n\n01:15.000 --> 01:17.000\nDogs go free."
VIDEO = '<video src="/film.mp4"><track kind="captions" src="/film.vtt"></video>'
FERRY = (Path(__file__).parent / "files" / "ferry.ogg").read_bytes()  # Spoken by eSpeak NG.


def page_with(server, body):
    html = article("Ferry", f"<p>All about the ferry.</p>{body}")
    return server.add("/", Reply(html, headers={"ETag": '"1"'}))


def test_a_caption_track_is_read_with_its_page_instead_of_the_film(server):
    server.add("/film.vtt", CAPTIONS)

    page = read(page_with(server, VIDEO), settings=Settings(transcribe=True))

    last = page.blocks[-1]
    assert (place(last.anchor), last.text) == ("1:15", "Dogs go free.")
    assert passage_link(page.url, last.anchor, last.text) == f"{server.base}/film.mp4#t=75"
    assert (page.status, page.etag, server.hits("/film.mp4")) == ("ok", "", 0)


def test_a_missing_track_makes_the_page_partial(server):
    page = read(page_with(server, VIDEO))

    assert (page.status, "film.vtt answered HTTP 404" in page.reason) == ("partial", True)


def test_a_track_obeys_the_guard(server, network, at):
    page_with(server, VIDEO.replace("/film.vtt", at("intranet.test", "/film.vtt")))

    assert read(at("shop.test")).problem == "refused"
    assert network.contacted == ["8.1.1.1"]


def test_pictures_and_sound_are_fetched_only_on_request(server):
    page = read(page_with(server, '<img src="/a.png"><audio src="/a.ogg"></audio>'))

    assert (len(page.media), len(server.requests)) == (2, 1)


def test_large_embedded_media_is_only_listed(server):
    server.add("/a.ogg", Reply(bytes(limits.MEDIA_BYTES + 1)))

    page = read(page_with(server, '<audio src="/a.ogg">'), settings=Settings(transcribe=True))

    assert (page.status, page.media[0].kind) == ("ok", "audio")
    assert "Transcript" not in page.markdown


def test_reads_a_scanned_pdf(served):
    page = served(picture("The fee is 135 pounds.", "PDF"), "application/pdf", ocr=True)

    assert (page.status, page.markdown) == ("ok", "The fee is 135 pounds.")
    assert "may hold mistakes" in page.reason
    assert page.blocks[0].anchor == "page=1"


def test_a_number_in_large_type_is_read_once(served):
    picture, file = Image.new("RGB", (900, 160), "white"), io.BytesIO()
    text, font = "The mooring fee is 135 pounds.", ImageFont.load_default(48)
    ImageDraw.Draw(picture).text((20, 50), text, fill="black", font=font)
    picture.save(file, "PNG")

    assert served(file.getvalue(), "image/png", ocr=True).markdown == text


def test_reads_large_pictures_that_have_no_alt_text(server):
    server.add("/fees.png", picture("The fee is 135 pounds."))
    server.add("/icon.png", picture("Icon", size=(120, 120)))
    images = '<img src="/fees.png"><img src="/icon.png"><img src="/map.png" alt="The north quay">'

    page = read(page_with(server, images), settings=Settings(ocr=True))

    assert page.markdown.endswith("## Text in an image\n\nThe fee is 135 pounds.")
    assert server.hits("/map.png") == 0


def test_a_picture_of_too_many_pixels_is_refused(served, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1000)

    assert served(picture("Hello"), "image/png", ocr=True).problem == "limit"


def test_transcribes_a_recording_without_captions(server):
    server.add("/a.ogg", FERRY)

    page = read(page_with(server, '<audio src="/a.ogg">'), settings=Settings(transcribe=True))

    assert "ticket costs" in page.blocks[-1].text
    assert "12" in page.blocks[-1].text
    assert page.blocks[-1].anchor.startswith("t=")


def test_a_playlist_posing_as_a_recording_fetches_nothing(server, served):
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{server.base}/a.ts\n#EXT-X-ENDLIST"

    assert served(playlist, "audio/mpegurl", transcribe=True).problem == "unsupported"
    assert server.hits("/a.ts") == 0


def test_too_long_a_recording_is_refused(served, monkeypatch):
    monkeypatch.setattr(limits, "SPEECH_SECONDS", 1)

    assert served(FERRY, "audio/ogg", transcribe=True).problem == "limit"


@pytest.mark.parametrize(
    ("module", "extra", "label"), [("rapidocr", "ocr", "image/png"), ("av", "speech", "audio/ogg")]
)
def test_a_missing_extra_is_named(served, monkeypatch, module, extra, label):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr(ocr, "_engine", ocr._engine.__wrapped__)

    assert f".[{extra}]" in served(b"x", label, ocr=True, transcribe=True).reason
