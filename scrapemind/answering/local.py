"""Answering with no key: pick the page's own statement, and say how sure that is."""

from dataclasses import dataclass

from scrapemind.answering.draft import Citation, Draft
from scrapemind.answering.evidence import key_span
from scrapemind.answering.phrasing import word
from scrapemind.answering.search import Found
from scrapemind.answering.statements import statements
from scrapemind.models.encoders import Reranker
from scrapemind.models.reader import Reader
from scrapemind.progress import Progress
from scrapemind.settings import Settings


@dataclass(frozen=True, slots=True)
class LocalModel:
    name: str
    settings: Settings
    progress: Progress

    def _ranked(self, question, found):
        sts = [
            s
            for p in found.passages[:5]
            for s in statements(p.chunk, p.passage)
            if s.part.kind not in ("header", "heading")
        ]
        sc = Reranker(self.settings, self.progress).score(question, [s.alone for s in sts])
        return [s for _, s in sorted(zip(sc, sts), key=lambda x: -x[0])]

    def nearby(self, question, found, language):
        return [
            Citation(found.chunks.index(s.chunk), s.text, s.start)
            for s in self._ranked(question, found)[:3]
        ]

    def draft(self, question: str, found: Found, language: str) -> Draft:
        sts = self._ranked(question, found)
        r = Reader(self.name, self.settings, self.progress).read(
            question, " ".join(s.alone for s in sts[:6])
        )
        if r.refusal > -0.5 or language != "en":
            return Draft(
                "absent" if r.refusal > 1 and language == "en" else "unsure",
                citations=self.nearby(question, found, language),
            )
        best = next((s for s in sts if key_span(s.body, r.answer)), sts[0])
        w = word(best, question, r.answer, {})
        return Draft(
            "answer",
            w.text,
            [
                Citation(found.chunks.index(best.chunk), s.text, s.start)
                for s in (w.quoted, w.lead)
                if s
            ],
            r.answer,
        )
