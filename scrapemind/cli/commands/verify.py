import os
from datetime import date
from pathlib import Path
from typing import Any

import click

from scrapemind.cli import options, targets
from scrapemind.cli.session import Session
from scrapemind.cli.verifying import VerifyRunner


@options.command()
@click.argument("words", nargs=-1, metavar="[URL]... [CLAIM]", type=options.URL_OR_FILE)
@click.option(
    "--text",
    metavar="FILE",
    type=options.URL_OR_FILE,
    help="Check each claim of a draft: a file, a URL, or - for standard input.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="With --text: also write a report, to a .md or .html file.",
)
@click.option(
    "--batch",
    type=options.FILE_OR_STDIN,
    help='Check each row of a JSON lines or CSV file: a "url" or a "site", and a "claim".',
)
@options.model
@targets.target_options
@options.reading
def verify(
    session: Session,
    text: str | None,
    out: Path | None,
    batch: str | None,
    as_of: date | None,
    **given: Any,
) -> int:
    """Check a claim or a whole draft against pages or a site.

    With --text and no source, each claim is checked against the links beside it in the draft.

    Exits with 0 if all are supported, 1 if one is contradicted or not found, and otherwise with 4
    if a source was unreadable or 3 if a claim is undecided.
    """
    runner = VerifyRunner(session, as_of)
    if out:
        _check_report(out, text, given["words"])
    if batch:
        if text or any(given.values()):
            raise click.UsageError("With --batch, the file gives the URLs, sites and claims.")
        return runner.batch(batch)
    if text:
        if text == "-" and "-" in given["words"]:
            raise click.UsageError("Standard input can hold the draft or the URLs, not both.")
        return runner.draft(text, _sources(**given), out)
    if not any(given.values()):
        raise click.UsageError("Give a URL and a claim, or a draft with --text.")
    target, claim = targets.parse(**given)
    if claim is None:
        raise click.UsageError("Put a claim after the URL, in quotation marks.")
    return runner.claim(target, claim)


def _sources(words: tuple[str, ...], **others: str | None) -> "targets.Target | None":
    if not (words or any(others.values())):
        return None
    if words == ("-",) and not any(others.values()):
        return options.expand_urls(words)
    target, claim = targets.parse(words, others.pop("site"), **others)
    if claim:
        raise click.UsageError("Give either a claim or --text, not both.")
    return target


def _check_report(out: Path, text: str | None, sources: tuple[str, ...]) -> None:
    """Before the work, which may take minutes."""
    from scrapemind.presentation.verdict_files import REPORT_FORMATS

    if not text:
        raise click.UsageError("--out goes with --text.")
    if out.suffix.lower() not in REPORT_FORMATS:
        raise click.UsageError("The name after --out must end in .md or .html.")
    if not os.access(out.parent, os.W_OK):
        raise click.UsageError(f"The folder {out.parent} is missing, or cannot be written to.")
    if out.exists() and any(Path(one).is_file() and out.samefile(one) for one in (text, *sources)):
        raise click.UsageError("--out would overwrite a file that is read. Name another.")
