"""anydoc reads hidden text as live and `10⁶` as `106`. Both are mended before it sees the file."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement, fromstring

from scrapemind.reading.formats.office.package import Package, attribute, empty, is_on, text_of

_UNTITLED = "Untitled slide"
"""Without a title, a slide's text would stand under that of the slide before."""
_SHAPE = (
    '<sp xmlns="http://schemas.openxmlformats.org/presentationml/2006/main" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">'
    "<nvSpPr><nvPr>{role}</nvPr></nvSpPr>"
    "<txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp>"
)
_ODF = "{{urn:oasis:names:tc:opendocument:xmlns:{}:1.0}}{}"
_POWER = re.compile(r"[-−+]?\d")


def mend_word(package: Package) -> None:
    styles = {attribute(s, "styleId"): s for s in package.tree("word/styles.xml")}

    def setting(name: str, run: Element, paragraph: Element) -> Element | None:
        """The run's own, else that of its style, else that of its paragraph's."""
        sources = [run]
        for named in (run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")):
            while named is not None and len(sources) < 30:
                sources.append(styles.get(attribute(named, "val"), Element("absent")))
                named = sources[-1].find("{*}basedOn")
        found = (source.find(f"{{*}}rPr/{{*}}{name}") for source in sources)
        return next((element for element in found if element is not None), None)

    for name in package.names(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml"):
        tree = package.tree(name)
        for row in tree.findall(".//{*}tr/{*}trPr/{*}del/../.."):
            empty(row)
        paragraphs = tree.iterfind(".//{*}p")
        # A text box's paragraphs lie inside another, and the innermost counts.
        runs = {run: paragraph for paragraph in paragraphs for run in paragraph.findall(".//{*}r")}
        for run, paragraph in runs.items():
            if is_on(setting("vanish", run, paragraph)):
                empty(run)
            elif attribute(setting("vertAlign", run, paragraph), "val") == "superscript":
                mark_raised(run.find("{*}t"))


def mend_slides(package: Package) -> None:
    for name in package.names(r"ppt/slides/[^/]+\.xml"):
        slide = package.tree(name)
        for shape in slide.findall(".//{*}cNvPr[@hidden]/../.."):
            if attribute(shape.find("*/{*}cNvPr"), "hidden") in ("1", "true"):
                empty(shape)
        for run in slide.findall(".//{*}rPr[@baseline]/.."):
            if re.match("[1-9]", attribute(run.find("{*}rPr"), "baseline")):
                mark_raised(run.find("{*}t"))
        for shapes in slide.findall("{*}cSld/{*}spTree"):
            if slide.get("show") in ("0", "false"):
                empty(shapes)
                empty(package.relationships(name))  # They lead to its notes.
                continue
            titles = [s for s in shapes if _is_title(s) and text_of(s).strip()]
            others = [shape for shape in shapes if shape not in titles]
            shapes[:] = [*(titles or [text_shape(_UNTITLED, '<ph type="title"/>')]), *others]


def text_shape(text: str, role: str = "") -> Element:
    return fromstring(_SHAPE.format(text=text, role=role))


def _is_title(shape: Element) -> bool:
    return attribute(shape.find("*/{*}nvPr/{*}ph"), "type") in ("title", "ctrTitle")


def mend_open_document(package: Package) -> None:
    content = package.tree("content.xml")
    styles = [*package.tree("styles.xml").iterfind(".//{*}style"), *content.iterfind(".//{*}style")]
    hidden = _styles_that(_hides, styles)
    raised = _styles_that(lambda p: bool(re.match("super|[1-9]", _position(p))), styles)
    for element in list(content.iterfind("{*}body//*")):
        style = attribute(element, "style-name")
        if element.tag.endswith("}table"):
            _empty_hidden_columns(element)
        if style in hidden or (_hides(element) and not element.tag.endswith("}table-column")):
            empty(element)
            element.attrib.pop(_ODF.format("table", "name"), None)
        elif style in raised:
            mark_raised(element)
        elif element.tag.endswith("}page"):
            _give_title(element)


def _styles_that(test: Callable[[Element], bool], styles: list[Element]) -> set[str]:
    """Those with such properties, and those that inherit from them."""
    names = {attribute(style, "name") for style in styles if any(map(test, style))}
    for _ in range(5):
        names |= {
            attribute(s, "name") for s in styles if attribute(s, "parent-style-name") in names
        }
    return names - {""}


def _hides(element: Element) -> bool:
    return (
        attribute(element, "display") in ("none", "false")
        or attribute(element, "visibility") in ("collapse", "filter", "hidden")
        or attribute(element, "is-hidden") == "true"
    )


def _position(properties: Element) -> str:
    return attribute(properties, "text-position")


def _empty_hidden_columns(table: Element) -> None:
    def repeats(element: Element) -> int:
        return min(int(attribute(element, "number-columns-repeated", "1")), 16_384)

    columns = table.iterfind(".//{*}table-column")
    hidden = [_hides(column) for column in columns for _ in range(repeats(column))]
    for row in table.iterfind(".//{*}table-row") if any(hidden) else ():
        cells = []
        for cell in row:  # Equal cells are stored once, and only some of them may be hidden.
            count = repeats(cell)
            cell.attrib.pop(_ODF.format("table", "number-columns-repeated"), None)
            is_trailing = cell is row[-1] and not len(cell)
            cells += [] if is_trailing else [cell] * count
        row[:] = [Element(c.tag) if any(hidden[n : n + 1]) else c for n, c in enumerate(cells)]


def _give_title(slide: Element) -> None:
    titles = (frame for frame in slide if attribute(frame, "class") == "title")
    if not any("".join(title.itertext()).strip() for title in titles):
        kind = {_ODF.format("presentation", "class"): "title"}
        slide.insert(0, frame := Element(_ODF.format("drawing", "frame"), kind))
        add_text_box(frame, _UNTITLED)


def add_text_box(frame: Element, text: str) -> None:
    box = SubElement(frame, _ODF.format("drawing", "text-box"))
    SubElement(box, _ODF.format("text", "p")).text = text


def mend_book(package: Package) -> None:
    for name in package.names(r".*\.x?html?"):
        if package.holds(name, rb"<sup\b|\shidden\b[^<>]*="):
            for element in list(package.tree(name).iter()):
                if "hidden" in element.attrib:
                    empty(element)
                elif element.tag.rpartition("}")[2] == "sup":
                    mark_raised(next((inner for inner in element.iter() if inner.text), None))


def mark_raised(element: Element | None) -> None:
    if element is not None and _POWER.match(element.text or ""):
        element.text = f"^{element.text}"
