"""Write the manual's reference from the code. A test fails if any of it is stale.

docs/command-line.md and docs/settings.md are written whole. In the other pages, a class's table of
fields is written between `<!--fields:NAME-->` and `<!--/fields-->`.
"""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

import scrapemind as library
from scrapemind.cli.group import scrapemind
from scrapemind.exporting import schemas
from scrapemind.reports import types as report_types
from scrapemind.settings import Settings
from scrapemind.sites.scope import definition

DOCS = Path(__file__).resolve().parents[1] / "docs"
NOTICE = (
    "<!-- Written by scripts/write_reference.py. Change the code or that script, and run it. -->"
)

CONVENTIONS = """\
Use this page to look up a command, an option or an exit code.

```sh
scrapemind ask example.com/plans "How much is the Team plan?" --json
```

You can leave out the word `ask`. `python -m scrapemind` runs the same program, and so does
`python cli.py` in a clone. Options override [settings](settings.md).

## Exit codes

| Code | Meaning |
| --- | --- |
| 0 | Done; `ask`: answered. `verify`: all supported. `--batch` and the prompt always exit with 0 |
| 1 | Not found, or a claim was contradicted. `changes`: an answer changed. `eval`, \
`report`: below the target |
| 2 | A wrong call: a bad option, URL, setting or input file |
| 3 | `ask`, `verify`: undecided. `read`: a page was read only in part |
| 4 | The page was unreadable |
| 5 | Any other failure |
| 130 | Ctrl-C, or SIGTERM |
| 141 | The program reading the output closed the pipe |

## Output

Results go to standard output; progress, notes and errors to standard error. A terminal gets
wrapped lines, colour (unless `NO_COLOR` is set) and links that open at the passage. A pipe gets
plain UTF-8 with whole URLs. Control characters and those that reorder a line are dropped from
page text, or escaped in JSON.

With `--json`, standard output holds one JSON object a line and nothing else. `--batch` and
`read` print one line for each input, in order, as soon as it is ready.

| Command | A line for each | Its main keys |
| --- | --- | --- |
| `ask` | question | `status`, `answer`, `message`, `quotes`, `related`, `chunks`, `sources` |
| `verify` | claim | `status`, `claim`, `marks`, `message`, `quotes`, `related`, `sources` |
| `search` | question | `chunks` |
| `read` | URL | `url`, `final_url`, `status`, `reason`, `title`, `markdown`, `links` |
| `table` | URL | `url`, `cells` |
| `changes` | answer that changed | `id`, `url`, `question`, `before`, `after`, `since` |
| `crawl`, `refresh` | site | `site`, `ok`, `fetched`, `unchanged`, `failed`, `warnings` |

A failure, a wrong call included, is a line with `"status": "error"` and a `message`. From `ask` it
also has every other key of an answer, empty, and from `verify` those of a verdict.

`--verbose` logs JSON lines with `time`, `level`, `logger` and `message`. Keys, header values,
cookies and URL passwords are masked, and other libraries log only warnings and errors.

## Commands"""

SETTINGS = """\
To change a default for every command, set an environment variable:

```sh
export SCRAPEMIND_MODEL=local-small
```

A [command-line option](command-line.md) or an argument of `Settings(...)` overrides the variable.
The argument is the variable's name in lower case, without `SCRAPEMIND_`. An empty variable counts
as unset.

A `.env` file in the current folder can give the Gemini key and nothing else, so that a folder you
happen to be in cannot redirect your pages or your key.

In the environment, write a flag as `1` or `0`, hosts as `a.example,b.example`, and headers as JSON:
`{"Authorization": "Bearer TOKEN"}`."""

# These defaults differ from machine to machine.
DESCRIBED = {"home": "the user's data folder", "model_cache": "the user's cache folder"}

# The pages with tables of fields, and the module in which each page's classes are found.
FIELD_PAGES = {
    "library.md": library,
    "verifying.md": library,
    "sites.md": definition,
    "report.md": report_types,
    "export.md": schemas,
}
FIELD_TABLE = re.compile(r"(?<=<!--fields:)(\w+)-->\n(.*?)(?=<!--/fields-->)", re.S)
TYPE_NAMES = {
    str: "string",
    Literal: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    dict: "object",
    datetime: "time",
    NoneType: "null",
}


def pages() -> dict[Path, str]:
    parts = {
        "command-line.md": ["# The command line", NOTICE, CONVENTIONS, *_commands()],
        "settings.md": ["# Settings", NOTICE, SETTINGS, _settings()],
    }
    written = {DOCS / name: "\n\n".join(texts) + "\n" for name, texts in parts.items()}
    for name, module in FIELD_PAGES.items():
        written[DOCS / name] = with_field_tables((DOCS / name).read_text("utf-8"), module)
    return written


def with_field_tables(page: str, module: object) -> str:
    """A field's meaning is its docstring. One that has none keeps what the page says of it."""

    def table(marked: re.Match[str]) -> str:
        name, old_table = marked.groups()
        cls = getattr(module, name)
        meanings = dict(
            re.findall(r"(?m)^\| `(\w+)` \|.*?\|(.*)\|$", old_table.replace(r"\|", "|"))
        )
        meanings |= _attribute_docstrings(cls)
        hints = get_type_hints(cls)
        fields = cls.model_fields if issubclass(cls, BaseModel) else hints
        rows = ((f"`{key}`", _type_name(hints[key]), meanings.get(key, "")) for key in fields)
        return f"{name}-->\n{_table(('Field', 'Type', 'Meaning'), rows)}\n"

    return FIELD_TABLE.sub(table, page)


def _attribute_docstrings(cls: type) -> dict[str, str]:
    """Python discards these, so they are read from the source of the class and its bases."""
    docstrings = {}
    for owner in reversed(cls.__mro__):
        if not owner.__module__.startswith("scrapemind."):
            continue
        [node] = ast.parse(inspect.getsource(owner)).body
        assert isinstance(node, ast.ClassDef)
        for pair in pairwise(node.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                    docstrings[name] = text
    return docstrings


def _type_name(hint: Any) -> str:
    kind, arguments = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return " or ".join(map(_type_name, arguments))
    if kind is list:
        return f"list of {_type_name(arguments[0])}"
    if kind is tuple:
        return f"({', '.join(map(_type_name, arguments))})"
    return TYPE_NAMES.get(kind) or str(kind.__name__)


def _commands() -> Iterator[str]:
    """Options that many commands share are listed once, at the end."""
    root = click.Context(scrapemind, info_name="scrapemind")
    contexts = [click.Context(c, root, name) for name, c in scrapemind.commands.items()]
    options = {context: _options(context) for context in contexts}
    users: dict[tuple[str, str], list[str]] = {}
    for context, rows in options.items():
        for row in rows:
            users.setdefault(row, []).append(f"`{context.info_name}`")
    shared = {row: names for row, names in users.items() if len(names) > 3}
    for context, rows in options.items():
        usage = " ".join([context.command_path, *context.command.collect_usage_pieces(context)])
        yield f"### {context.info_name}\n\n```text\n{usage}\n```"
        yield inspect.cleandoc(context.command.help or "").replace("\b\n", "")
        if own := [row for row in rows if row not in shared]:
            yield _table(("Option", "Meaning"), own)
    yield "## Shared options"
    groups: dict[str, list[tuple[str, str]]] = {}
    for row, names in shared.items():
        groups.setdefault(", ".join(names), []).append(row)
    for commands, rows in groups.items():
        yield f"For {commands}:\n\n{_table(('Option', 'Meaning'), rows)}"


def _options(context: click.Context) -> list[tuple[str, str]]:
    return [
        (f"`{described[0]}`", option.help or "")
        for option in context.command.params
        if isinstance(option, click.Option) and (described := option.get_help_record(context))
    ]


def _settings() -> str:
    rows = (
        (f"`SCRAPEMIND_{name.upper()}`", _default(name, field), field.description or "")
        for name, field in Settings.model_fields.items()
    )
    return _table(("Variable", "Default", "Meaning"), rows)


def _default(name: str, field: FieldInfo) -> str:
    if field.default_factory or field.default in (None, "", frozenset()):
        return DESCRIBED.get(name, "none")
    return f"`{int(field.default) if isinstance(field.default, bool) else field.default}`"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |".replace("|  |", "| |") for line in cells)


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
