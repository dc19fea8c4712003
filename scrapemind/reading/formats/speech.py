"""Speech in audio and video, with the `speech` extra."""

import io
from typing import TYPE_CHECKING

from scrapemind.errors import ModelError
from scrapemind.page import Block, Page
from scrapemind.progress import Progress, Step
from scrapemind.reading import limits, outcome
from scrapemind.reading.formats.captions import Cue, transcript
from scrapemind.reading.formats.prose import tidy
from scrapemind.reading.http.response import ReadError
from scrapemind.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

HOW = 'To read it, install the extra (pip install ".[speech]" in the clone) and use --transcribe.'

_RATE = 16_000
# Playlist formats are left out: FFmpeg would fetch their entries itself, past the guard.
_CONTAINERS = "mov,mp4,matroska,webm,ogg,mp3,wav,flac,aac,avi,mpeg,mpegts"


def read_recording(page: Page, data: bytes, settings: Settings, progress: Progress) -> None:
    if not settings.transcribe:
        raise ReadError("needs_extra", outcome.arrived(page, "a recording", HOW))
    page.blocks = transcribe(data, settings, progress)
    outcome.mark_recognised(page)


def transcribe(data: bytes, settings: Settings, progress: Progress) -> list[Block]:
    try:
        from scrapemind.models.local.whisper import transcriber

        samples = _samples(data)
        model = transcriber(settings, progress)
    except ImportError:
        raise ReadError("needs_extra", f"The speech extra is missing. {HOW}") from None
    except ModelError as error:
        raise ReadError("needs_extra", str(error)) from None
    # Without the filter and with its own earlier words as a prompt, Whisper invents speech.
    segments, _ = model.transcribe(samples, vad_filter=True, condition_on_previous_text=False)
    cues = []
    for segment in segments:
        progress(Step("fetch", "Transcribing", segment.end, len(samples) / _RATE))
        if text := tidy(segment.text):
            cues.append(Cue(segment.start, segment.end, text))
    return transcript(cues)


def _samples(data: bytes) -> "NDArray[np.float32]":
    import av
    import numpy as np

    resampler, sound = av.AudioResampler("s16", "mono", _RATE), bytearray()
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    try:
        with av.open(io.BytesIO(data), "r", options=options, metadata_errors="ignore") as file:
            for frame in file.decode(audio=0):
                for piece in resampler.resample(frame):
                    sound += piece.to_ndarray().tobytes()
                if len(sound) > 2 * _RATE * limits.SPEECH_SECONDS:
                    hours = limits.SPEECH_SECONDS / 3600
                    raise ReadError("limit", f"It is longer than {hours:g} hours. Try a part.")
    except (av.FFmpegError, IndexError, ValueError):
        sound.clear()
    if not sound:
        raise ReadError("unsupported", "It has no sound that can be decoded. Try it as an MP3.")
    return np.divide(np.frombuffer(sound, np.int16), 32768, dtype=np.float32)
