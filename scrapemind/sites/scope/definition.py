"""What a crawl may take, and the TOML file that says so."""

import difflib
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_args

import tomli_w
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
)

from scrapemind import urls
from scrapemind.errors import UsageError
from scrapemind.freshness.schedule import seconds
from scrapemind.page_types import PageType
from scrapemind.reading.formats.registry import CONTENT_TYPES
from scrapemind.settings import Settings
from scrapemind.sites.analysis.redaction import PersonalData
from scrapemind.sites.scope.traps import Trap

if TYPE_CHECKING:
    ContentType = str
else:
    ContentType = Literal[CONTENT_TYPES]

DELAY = 0.25
MAX_FILE_BYTES = 1 << 20
_READING = ("render", "selector", "ocr", "transcribe")
_T = TypeVar("_T")


def _duration(text: object) -> str:
    seconds(duration := str(text).strip().lower())
    return duration


def _name(name: str) -> str:
    if name and not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise ValueError("Use up to 80 letters, digits, dots, hyphens and underscores")
    return name


def _seed(typed: str) -> str:
    try:
        url = urls.from_user(typed, files=False)
    except UsageError as error:
        raise ValueError(str(error).rstrip(".")) from None
    if not url.startswith(urls.WEB):
        raise ValueError("Only http and https URLs can be crawled")
    if urls.redact(url) != url:
        raise ValueError(
            "A scope is stored, so it may hold no password or token. Send that in a header"
        )
    return urls.identity(url)


def _prefix(prefix: str) -> str:
    if "*" in prefix:
        raise ValueError("A prefix takes no *; for a pattern, use allow_regex or deny_regex")
    if not prefix.lower().startswith(("/", "http://", "https://")):
        raise ValueError('Start a prefix with "/" or "https://"')
    return prefix if prefix.startswith("/") else _seed(prefix)


def _regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"This is no regular expression: {error}") from None
    return pattern


def _language(tag: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}([-_]\w{2,4})?", tag):
        raise ValueError('Use a language code such as "en" or "pt-br"')
    return tag.replace("_", "-")


_Many = Annotated[list[_T], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
_AnyCase = BeforeValidator(lambda v: v.strip().lower() if isinstance(v, str) else v)
_Prefix = Annotated[str, AfterValidator(_prefix)]
_Regex = Annotated[str, AfterValidator(_regex)]
_PageType = Annotated[PageType, _AnyCase]


class Scope(BaseModel):
    """The keys of a scope file; docs/sites.md explains each."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    name: Annotated[str, AfterValidator(_name)] = ""
    seeds: Annotated[_Many[Annotated[str, AfterValidator(_seed)]], Field(min_length=1)]
    """The URLs to start from. They are always taken, unless robots.txt bars them."""
    licence: str = ""
    """A licence or a note of permission, recorded with each URL."""
    allow: _Many[_Prefix] = []
    """URL prefixes to take; by default, the seeds' folders."""
    allow_regex: _Many[_Regex] = []
    """Patterns to take, searched in the whole URL on the allowed hosts."""
    deny: _Many[_Prefix] = []
    """Prefixes to leave out. Between `allow` and `deny`, the longer prefix wins."""
    deny_regex: _Many[_Regex] = []
    """Patterns to leave out, whatever allows them."""
    lift: _Many[Annotated[Trap, _AnyCase]] = []
    """Default denials to switch off."""
    page_types: _Many[_PageType] = []
    """All by default."""
    content_types: _Many[Annotated[ContentType, _AnyCase]] = ["html", "pdf", "office", "text"]
    """`html`, `pdf`, `office` and `text` by default; also `csv`, `json`, `feed`, `captions`,
    `image`, `audio` and `video`."""
    languages: _Many[Annotated[str, AfterValidator(_language), _AnyCase]] = []
    """All by default."""
    redact: Annotated[
        _Many[Annotated[PersonalData, _AnyCase]],
        BeforeValidator(lambda v: list(get_args(PersonalData)) * v if isinstance(v, bool) else v),
    ] = []
    """Personal data to remove, or `true` for all four kinds; none by default."""
    max_pages: PositiveInt = 5000
    """The budget of pages for each host; 5,000 by default."""
    delay: Annotated[float, Field(ge=0, le=3600)] = DELAY
    """Seconds between requests; 0.25 by default."""
    render: Annotated[Literal["auto", "always", "never"], _AnyCase] = "auto"
    """This and the next three are the settings of the same name."""
    selector: str = ""
    ocr: bool = False
    transcribe: bool = False
    depth: dict[_Prefix, NonNegativeInt] = {}
    """Path segments allowed below a prefix."""
    refresh: dict[_PageType, Annotated[str, BeforeValidator(_duration)]] = {}
    """Targets by page type, in `m`, `h`, `d` or `w`."""

    def replace(self, **changes: Any) -> "Scope":
        """A validated copy. A change of None leaves its key alone."""
        given = {key: value for key, value in changes.items() if value is not None}
        try:
            return Scope(**(dict(self) | given))
        except ValidationError as error:
            keys, cause = _fault(error)
            raise UsageError(f"The crawl's {keys[0]} is wrong. {cause}.") from None

    def reading(self, settings: Settings) -> dict[str, Any]:
        """How pages are to be read: as the settings say if they say, or else as this scope does."""
        chosen = {}
        for key in _READING:
            default = Settings.model_fields[key].default
            value = getattr(settings, key)
            chosen[key] = (getattr(self, key) or default) if value == default else value
        return chosen

    def reads_like(self, other: "Scope") -> bool:
        """Whether the two make the same page of the same bytes."""
        return all(getattr(self, key) == getattr(other, key) for key in (*_READING, "redact"))

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump())


def load_scope(path: Path) -> Scope:
    """Read a scope file. A fault in it is reported with its line and key."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read the scope file {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"The scope file {path} is not UTF-8. Save it as UTF-8.") from None
    if len(text) > MAX_FILE_BYTES:
        raise UsageError(f"The scope file {path} is over 1 MB. List the URLs in a sitemap.")
    return parse_scope(text, str(path))


def parse_scope(text: str, source: str) -> Scope:
    lines = text.split("\n")
    try:
        return Scope(**tomllib.loads(text))
    except RecursionError:
        raise UsageError(f"{source} nests too deeply. Use flat lists.") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+), column (\d+)", place)
        line = int(found[1]) if found else len(text.rstrip().split("\n"))
        if found and (char := lines[line - 1][int(found[2]) - 1 :][:1]):
            cause += f" at {char!r} ({unicodedata.name(char, 'a control character').lower()})"
        keys = re.findall(r"(?m)^\s*([^\s=#]+)\s*=", "\n".join(lines[:line]))[-1:]
    except ValidationError as error:
        keys, cause = _fault(error)
        line = _line_of(keys, lines)
    key = f", key {'.'.join(keys)}" if keys else ""
    raise UsageError(f"{source}, line {line}{key}: {cause}.")


def _fault(error: ValidationError) -> tuple[list[str], str]:
    """The keys that lead to the first fault, and its cause. A misspelt key comes first."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    keys = [key for key in fault["loc"] if isinstance(key, str) and key != "[key]"]
    if fault["type"] == "extra_forbidden":
        known = list(Scope.model_fields)
        close = difflib.get_close_matches(keys[0].lower(), known, 1)
        return keys, f"There is no such key. Use {', '.join(close or known)}"
    if fault["type"] == "missing":
        return keys, 'It is missing. Add seeds = ["https://example.com/docs/"]'
    return keys, fault["msg"].removeprefix("Value error, ")


def _line_of(keys: list[str], lines: list[str]) -> int:
    at = 0
    for key in keys:
        sets = re.compile(rf"""[^#]*?(?<![\w/])["']?{re.escape(key)}["']?\s*[=\].]""")
        at = next((n for n in range(at, len(lines)) if sets.match(lines[n])), at)
    return at + 1
