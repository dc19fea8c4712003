"""A claim beside its quotes: which figures, names and words differ, and which verdicts that bars.

Every judge's verdict passes through this, and it can only take a verdict away.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from scrapemind.answering.claims.counterparts import counterparts
from scrapemind.answering.claims.figures import FigureMatch, bears, match_figures
from scrapemind.answering.claims.measures import Measure, measures
from scrapemind.chunking.statements import Statement
from scrapemind.text.languages import language
from scrapemind.text.sentences import Span
from scrapemind.text.tokens import Token, is_content, is_negator, meaning, stem, tokenize

_MODALS = frozenset(
    "all always any every only some must may might optional required mandatory free".split()  # noqa: SIM905
)
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:;|\n·]|\s-)[\s\"“‘'(*-]*$")
_LONGEST_SWAP = 4


@dataclass(frozen=True)
class Comparison:
    claim: str
    pieces: Sequence[Statement]
    tag: str = "en"
    """The claim's language."""

    @cached_property
    def quoted(self) -> str:
        return "\n".join(piece.body for piece in self.pieces)

    @cached_property
    def labels(self) -> str:
        """The titles and headings that the quotes stand under."""
        above = ((one.chunk.title, *map(one.chunk.slice, one.labels)) for one in self.pieces)
        return "\n".join(dict.fromkeys(text for texts in above for text in texts))

    @property
    def telling_labels(self) -> str:
        """The headings that hold a word or figure of the claim which the quotes lack."""
        lacking = meaning(self.claim, self.tag) - meaning(self.quoted, self._page_tag)
        above = (one.chunk.slice(label) for one in self.pieces for label in one.labels[-3:])
        return "\n".join(text for text in above if lacking & meaning(text, self._page_tag))

    @cached_property
    def surroundings(self) -> str:
        paragraphs = (one.chunk.slice(one.part) for one in self.pieces)
        return "\n".join([self.labels, *paragraphs, self.quoted])

    @cached_property
    def figures(self) -> list[FigureMatch]:
        """A heading may supply a figure, such as the year, but not against the quote's own."""
        tags = self.tag, self._page_tag
        own = match_figures(self.claim, self.quoted, tags)
        above = {m.claimed: m for m in match_figures(self.claim, self.labels, tags) if m.stated}
        return [
            above[one.claimed]
            if one.claimed in above and not one.stated and (not one.rivals or one.claimed.is_label)
            else one
            for one in own
        ]

    @property
    def unstated(self) -> list[FigureMatch]:
        return [figure for figure in self.figures if not figure.stated]

    @cached_property
    def misplaced(self) -> list[FigureMatch]:
        """Those that the quotes give for something else, as in another column of the row."""
        known = measures(self.quoted, self._page_tag)
        current = [one for one in known if not (one.quantity.struck or one.quantity.vague)]
        found = []
        for claimed, stated, _ in self.figures:
            if stated in current and not (claimed.is_label or self._names_a_column(stated)):
                alike = [one for one in current if one.dimension == stated.dimension]
                meant = self._meant(claimed, alike)
                if not any(bears(one, claimed) for one in meant):
                    found.append(FigureMatch(claimed, None, meant))
        return found

    @cached_property
    def names(self) -> list[Token]:
        """The claim's. Capitals say nothing in German, or in a claim that is typed in them."""
        is_telling = not (self.claim.isupper() or language(self.tag).capitalises_nouns)
        if not is_telling or self.tag != self._page_tag:
            return []
        return list(_names(self.claim, self.tag))

    @cached_property
    def absent_names(self) -> list[Token]:
        """Those of the claim that are not in the quotes, their paragraphs or their headings."""
        return self._lacking(self.surroundings)

    @cached_property
    def foreign_names(self) -> list[Token]:
        """Those that are nowhere near the quotes."""
        chunks = {one.chunk.id: one.chunk for one in self.pieces}.values()
        return self._lacking("\n".join([self.labels, *(f"{c.url}\n{c.text}" for c in chunks)]))

    @cached_property
    def rival_names(self) -> list[Token]:
        """Those in the quotes that the claim lacks."""
        said = meaning(self.claim, self.tag)
        names = _names(self.quoted, self._page_tag)
        return [name for name in names if stem(name.value, self.tag) not in said]

    @cached_property
    def swapped_names(self) -> list[tuple[Token, Token]]:
        """A name of the claim's, and the one that the quotes have between the same words."""
        return [
            (name, rival)
            for name in self._lacking(self.quoted)
            for rival in self.rival_names
            if name in self.absent_names
            and _neighbours(name, self.claim) & _neighbours(rival, self.quoted)
        ]

    @property
    def negation_differs(self) -> bool:
        return _negates(self.claim, self.tag) != _negates(self.quoted, self._page_tag)

    @property
    def modals(self) -> frozenset[str]:
        """Words such as "always" that the claim has and the quotes lack."""
        quoted = {token.value for token in tokenize(self.quoted)}
        return _MODALS & {token.value for token in tokenize(self.claim)} - quoted

    def bars_support(self) -> str:
        """Why the quotes cannot support the claim, whatever a model says; else nothing."""
        for figure in (*self.unstated, *self.misplaced):
            said = self.claim[figure.claimed.hedge_start : figure.claimed.end]
            if rival := self._counterpart(figure):
                other = self.quoted[rival.hedge_start : rival.end]
                return f"the claim has “{said}” where the passage has “{other}”"
            if figure in self.misplaced:
                return f"the passage gives “{said}” for something else"
            return f"“{said}” does not stand in the passage"
        for name in (*(name for name, _ in self.swapped_names), *self.foreign_names):
            return f"“{self.claim[name.start : name.end]}” does not stand in the passage"
        return ""

    def bars_contradiction(self) -> str:
        """A passage with another price, and another year or name too, is of another thing."""
        topic = {word for word in meaning(self.claim, self.tag) if not word[0].isdigit()}
        held = meaning(self.surroundings, self._page_tag)
        respects = {figure.claimed.dimension == "a date" for figure in self.unstated}
        other_name = self.foreign_names or (self.absent_names and self.rival_names)
        is_unrelated = self.tag == self._page_tag and not topic & held
        if is_unrelated or len(respects) + bool(other_name) > 1:
            return "the passage may be about something else"
        only_rounds = any(one.is_rounded for one in self.figures) and not self.unstated
        if only_rounds and not self.negation_differs and not self._new_words():
            return "its figure agrees with the passage, once rounded or converted"
        return ""

    @property
    def is_beside_the_point(self) -> bool:
        """The quotes meet the claim only in the page's title, and set nothing against it."""
        titled = meaning(" ".join(one.chunk.title for one in self.pieces), self._page_tag)
        topic = meaning(self.claim, self.tag)
        held = meaning(self.quoted, self._page_tag) | (
            meaning(self.labels, self._page_tag) - titled
        )
        has_rival = any(one.rivals for one in self.figures) or (self.names and self.rival_names)
        is_comparable = self.tag == self._page_tag and len(topic - titled) > 1
        return is_comparable and not has_rival and topic.isdisjoint(held)

    def differences(self) -> tuple[list[Span], list[str]]:
        """Where the claim differs, and the words of the quotes that stand against it."""
        quoted = self.quoted
        if figures := [one for one in (*self.unstated, *self.misplaced) if one.rivals]:
            rivals = [quoted[r.start : r.end] for r in map(self._counterpart, figures) if r]
            spans = [(one.claimed.start, one.claimed.end) for one in figures]
            return spans, rivals if len(rivals) == len(spans) else []
        ours, theirs = self._differing_words()
        return _runs(ours, self.claim), [quoted[start:end] for start, end in _runs(theirs, quoted)]

    def _counterpart(self, figure: FigureMatch) -> Measure | None:
        """The rival that stands in its place, if the claim's words tell which."""
        meant = self._meant(figure.claimed, figure.rivals)
        return meant[0] if len({self.quoted[one.start : one.end] for one in meant}) == 1 else None

    def _names_a_column(self, figure: Measure) -> bool:
        return self.quoted.startswith(": ", figure.end)

    def _meant(self, claimed: Measure, figures: Sequence[Measure]) -> list[Measure]:
        return counterparts(claimed, self.claim, figures, self.pieces, (self.tag, self._page_tag))

    def _differing_words(self) -> tuple[list[Token], list[Token]]:
        ours, theirs = tokenize(self.claim), tokenize(self.quoted)
        if self.absent_names and self.rival_names:
            swapped = [rival for _, rival in self.swapped_names]
            return self.absent_names, _whole_names(
                swapped or self.rival_names[:1], self.rival_names
            )
        if self.negation_differs or self.modals:
            said, quoted = {one.value for one in ours}, {one.value for one in theirs}
            return (
                [one for one in ours if _turns(one) and one.value not in quoted]
                or self._new_words(),
                [one for one in theirs if _turns(one) and one.value not in said],
            )
        said_stems, stems = (
            [stem(one.value, self.tag) for one in tokens] for tokens in (ours, theirs)
        )
        matcher = SequenceMatcher(None, said_stems, stems, autojunk=False)
        for change, a, b, c, d in matcher.get_opcodes():
            is_short = max(b - a, d - c) <= _LONGEST_SWAP
            if change == "replace" and is_short and set(ours[a:b]) & set(self._new_words()):
                return list(ours[a:b]), list(theirs[c:d])
        return self._new_words(), []

    def _new_words(self) -> list[Token]:
        """The claim's, apart from its figures, that the quotes and their headings lack."""
        held = meaning(f"{self.labels}\n{self.quoted}", self._page_tag)
        stated = [one.claimed for one in self.figures if one.stated]
        return [
            token
            for token in tokenize(self.claim)
            if is_content(token, self.tag)
            and stem(token.value, self.tag) not in held
            and not any(one.hedge_start <= token.start < one.end for one in stated)
        ]

    def _lacking(self, text: str) -> list[Token]:
        """`Sweden` stands for `Swedish`, and `US` for `United States` and the reverse."""
        letters = text.casefold()
        initials = "".join(word[0] for word in re.findall(r"\b[A-Z]\w*", text)).casefold()
        acronyms = {word.replace(".", "").casefold() for word in re.findall(r"[A-Z][A-Z.]+", text)}
        spelt_out = {
            name
            for pair in zip(self.names, self.names[1:], strict=False)
            if pair[0].value[0] + pair[1].value[0] in {one[:2] for one in acronyms if len(one) < 4}
            for name in pair
        }
        return [
            name
            for name in self.names
            if not re.search(rf"(?<![^\W\d_]){re.escape(_root(name, self.tag))}", letters)
            and not (self.claim[name.start : name.end].isupper() and name.value in initials)
            and name not in spelt_out
        ]

    @property
    def _page_tag(self) -> str:
        return self.pieces[0].chunk.language or "en"


def _root(name: Token, tag: str) -> str:
    word = name.value.removesuffix("'s")
    has_digits = any(map(str.isdigit, word))
    return word if has_digits else word[: max(min(len(stem(word, tag)), len(word) - 2), 3)]


def _names(text: str, tag: str) -> Iterator[Token]:
    """A sentence's first word counts if it stands before a name, or is spelt as no word is."""
    tokens = tokenize(text)
    for n, token in enumerate(tokens):
        written = text[token.start : token.end]
        if token.kind != "word" or written.islower() or not is_content(token, tag):
            continue
        opens = _OPENS_SENTENCE.search(text[max(token.start - 8, 0) : token.start])
        is_unit = n > 0 and tokens[n - 1].kind == "number" and token.value in language(tag).units
        leads = (
            re.match(r"['’]s\b| [A-Z][a-z]", text[token.end : token.end + 3]) or "'s" in token.value
        )
        if len(written) > 1 and not is_unit and (not opens or leads or not written.istitle()):
            yield token


def _neighbours(name: Token, text: str) -> set[tuple[str, str]]:
    tokens = tokenize(text)
    n = tokens.index(name)
    before = {
        ("before", one.value) for one in tokens[:n][-1:] if one.value not in ("the", "a", "and")
    }
    return before | {("after", stem(one.value)) for one in tokens[n + 1 : n + 2] if is_content(one)}


def _whole_names(some: list[Token], names: list[Token]) -> list[Token]:
    whole = list(some)
    for name in (*names, *reversed(names)):
        if name not in whole and any(
            name.start - 1 == o.end or name.end + 1 == o.start for o in whole
        ):
            whole.append(name)
    return whole


def _runs(tokens: Sequence[Token], text: str) -> list[Span]:
    runs: list[Span] = []
    for token in sorted(set(tokens), key=lambda token: token.start):
        adjoins = runs and text[runs[-1][1] : token.start] in ("", " ", "-")
        runs.append((runs.pop()[0] if adjoins else token.start, token.end))
    return runs


def _turns(token: Token) -> bool:
    return is_negator(token) or token.value in _MODALS


def _negates(text: str, tag: str) -> bool:
    return any(is_negator(token, tag) for token in tokenize(text))
