"""Marking where a chart stands. anydoc gives the figures of some charts, and drops the rest."""

import re
from xml.etree.ElementTree import Element, SubElement

from scrapemind.reading.formats.office.hidden import add_text_box, text_shape
from scrapemind.reading.formats.office.package import Package, attribute, empty
from scrapemind.reading.formats.prose import unread

CHART = unread("a chart").text

_PERCENT = re.compile(r"[#,0]*0(?:\.(0+))?%")


def has_chart(element: Element) -> bool:
    return any("/chart" in data.get("uri", "") for data in element.iterfind(".//{*}graphicData"))


def mark_charts(package: Package) -> None:
    """In any file but an Excel workbook, whose charts are noted with its other drawings."""
    for name in package.names(r"word/document\d*\.xml"):
        for run in filter(has_chart, package.tree(name).findall(".//{*}r/{*}drawing/..")):
            SubElement(run, run.tag.removesuffix("r") + "t").text = f" {CHART}"
    for name in package.names(r"ppt/slides/[^/]+\.xml"):
        for shapes in filter(has_chart, package.tree(name).iterfind("{*}cSld/{*}spTree")):
            shapes.append(text_shape(CHART))
    for name in package.names(r"(word|ppt)/charts/chart[^/]*\.xml"):
        _show_percentages(package.tree(name))
    objects = package.names(r"[^/]+/content\.xml")
    if charts := {name.partition("/")[0] for name in objects if package.holds(name, b":chart>")}:
        _mark_objects(package.tree("content.xml"), charts)


def _show_percentages(chart: Element) -> None:
    """What a chart shows as 19% is saved as 0.19."""
    for series in chart.iterfind(".//{*}numCache"):
        if code := _PERCENT.fullmatch(series.findtext("{*}formatCode", "")):
            for value in series.iterfind("{*}pt/{*}v"):
                if re.fullmatch(r"-?\d+(\.\d+)?([eE]-?\d+)?", value.text or ""):
                    value.text = f"{float(value.text or 0):.{len(code[1] or '')}%}"


def _mark_objects(content: Element, charts: set[str]) -> None:
    """OpenDocument keeps each chart in a folder, to which a frame refers."""
    frames = [
        frame
        for frame in content.findall(".//{*}frame/{*}object/..")
        if attribute(frame.find("{*}object"), "href").strip("./") in charts
    ]
    book = content.find("{*}body/{*}spreadsheet")
    if book is None:
        for frame in frames:
            empty(frame)
            add_text_box(frame, CHART)
    elif frames:  # They float over the cells, so the mark gets a sheet of its own.
        namespace = book.tag.replace(":office:", ":table:").removesuffix("spreadsheet")
        for name in ("table", "table-row", "table-cell"):
            book = SubElement(book, namespace + name)
        SubElement(book, namespace.replace(":table:", ":text:") + "p").text = CHART
