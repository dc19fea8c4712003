"""The three ways to verify: one claim, a draft, and each row of a file."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import scrapemind
from scrapemind.cli.options import file_or_stdin
from scrapemind.cli.secrets import secrets_of
from scrapemind.cli.session import Session
from scrapemind.cli.streams import read_stdin
from scrapemind.errors import ScrapeMindError
from scrapemind.text.scrubbing import scrub

if TYPE_CHECKING:
    from scrapemind.answering.claims.results import Verification
    from scrapemind.cli.targets import Target

_EXIT_CODES = {"contradicted": 1, "not_found": 1, "unreadable": 4, "undecided": 3, "supported": 0}
"""Of several claims, the first status here that any has decides."""


def exit_code(statuses: Collection[str]) -> int:
    return next(code for status, code in _EXIT_CODES.items() if status in statuses)


@dataclass
class VerifyRunner:
    """Each method returns the exit code."""

    session: Session
    as_of: date | None

    def claim(self, target: "Target", claim: str) -> int:
        try:
            result = scrapemind.verify(target, claim, as_of=self.as_of, **self.session.context)
        except ScrapeMindError as error:
            self._fail(claim, str(error))
            return error.exit_code
        self._show(result, gap=False)
        return exit_code([result.status])

    def draft(self, file: str, target: "Target | None", report: Path | None) -> int:
        from scrapemind.cli.views.verdict import counts_view
        from scrapemind.presentation.verdict_files import REPORT_FORMATS
        from scrapemind.presentation.verdicts import count_line

        session = self.session
        try:
            verified = scrapemind.verify_text(
                self._draft(file), target, as_of=self.as_of, on_claim=self._show, **session.context
            )
        except ScrapeMindError as error:
            self._fail("", str(error))
            return error.exit_code
        if session.as_json:
            session.note(f"{count_line(verified)}. {verified.message}".strip())
        else:
            session.show(verified, counts_view)
        if report:
            report.write_bytes(REPORT_FORMATS[report.suffix.lower()].write(verified))
            session.note(f"Wrote {report}.")
        return exit_code(
            [one.status for one in verified.claims] + ["undecided"] * verified.is_partial
        )

    def batch(self, file: str) -> int:
        from scrapemind.evaluation.rows import BadRow, read_rows

        rows = read_rows(file_or_stdin(file), "claim")
        good = (row for row in rows if not isinstance(row, BadRow))
        results = scrapemind.verify_many(
            ((scrapemind.Site(row.site) if row.site else row.urls, row.question) for row in good),
            as_of=self.as_of,
            **self.session.context,
        )
        for row in rows:
            if isinstance(row, BadRow):
                self._fail(row.question, row.message)
            elif isinstance(error := (done := next(results)).exception(), Exception):
                self._fail(row.question, f"Line {row.line}: {self.session.explain(error)}")
            else:
                self._show(done.result())
        return 0

    def _draft(self, file: str) -> "str | Path | scrapemind.Page":
        """Only a whole URL is fetched, since a mistyped `draft.md` is also the name of a host."""
        if file.lower().startswith(("http://", "https://")):
            return scrapemind.read(file, **self.session.context)
        return read_stdin() if file == "-" else Path(file)

    def _show(self, result: "Verification", *, gap: bool = True) -> None:
        from scrapemind.cli.views.verdict import verdict_view

        self.session.show(result, verdict_view)
        if gap and not self.session.as_json:
            self.session.print("\n")

    def _fail(self, claim: str, message: str) -> None:
        """In JSON, a failure keeps the shape of a verdict."""
        from scrapemind.presentation.records import failure
        from scrapemind.presentation.verdicts import blank_verification

        session = self.session
        if session.as_json:
            message = scrub(message, secrets_of(session.settings))
            session.emit(failure(message, blank_verification(claim)))
        else:
            session.fail(message)
