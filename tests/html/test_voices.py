import json

import pytest

from scrapemind import read
from tests.support.html import LONG_PROSE, blocks

SAID = "Dues are waived for the whole of the winter."
P = f"<p>{SAID}</p>"
RELEASES = "".join(f"<h2>1.{n}.0 (2021-03-0{n})</h2><p>Mended.</p>" for n in (3, 2))
LINKED = json.dumps({"@type": "Product", "review": [{"reviewBody": SAID}]})


@pytest.mark.parametrize(
    ("html", "voice"),
    [
        (f"<ol class=commentlist><li id=comment-7>{P}</ol>", "comment"),
        (f"<div itemscope itemtype=https://schema.org/Comment>{P}</div>", "comment"),
        (f"<h2>3 thoughts on “Dues”</h2>{P}", "comment"),
        (f"<div class=postbody>{P}</div>", "comment"),
        (f"<div class=testimonial__card>{P}</div>", "review"),
        (f"<h2>What our guests say</h2><h3>Ann</h3>{P}", "review"),
        (f"{P}<script type=application/ld+json>{LINKED}</script>", "review"),
        (f"<p>“{SAID} I love it!” – Ann Lee</p>", "review"),
        (f"<h2>Sample response</h2><pre>{SAID}</pre>", "example"),
        (f"<p>For example, suppose that a boat is laid up. {SAID}</p>", "example"),
        (f"<h2>Changelog</h2><h3>March</h3>{P}", "changelog"),
        (f"{RELEASES}<h2>1.1.0 (2021-03-01)</h2>{P}", "changelog"),
        (f"<section id=comments><h2>Comments</h2>{P}</section>", ""),
        (f"<h2>Example</h2><pre>{SAID}</pre>", ""),
        (f"<h2>Sample response</h2><pre>{{}}</pre>{P}", ""),
        (f"<h2>Testimonials</h2><p>Grand.</p><h2>Dues</h2>{P}", ""),
        (f"<div class='post has-comments'>{P}</div>", ""),
        (f"<div class=review><h1>Our verdict</h1>{P}</div>", ""),
    ],
)
def test_a_block_says_who_speaks(html, voice):
    found = blocks(LONG_PROSE + html)

    assert [block.voice for block in found if SAID in block.text] == [voice]
    assert found[0].voice == ""


@pytest.mark.parametrize(("address", "voice"), [("/forum/thread-7", "comment"), ("/blog/dues", "")])
def test_a_post_is_a_comment_only_in_a_forum(address, voice):
    [block] = blocks(f"<div class=post_body>{P}</div>", f"<link rel=canonical href={address}>")

    assert block.voice == voice


def test_a_changelog_is_known_in_a_file_too(tmp_path):
    path = tmp_path / "rules.md"
    path.write_text(
        "# Rules\n\n## Pets\n\nNo dogs.\n\n## Nine: Revision history\n\n### Second edition\n\n"
        "Dogs are allowed.\n\n## Contact\n\nWrite to us.\n"
    )
    told = {one.text: one.voice for one in read(str(path)).blocks if one.kind == "paragraph"}
    assert told == {"No dogs.": "", "Dogs are allowed.": "changelog", "Write to us.": ""}
