"""Making an Excel cell read as it is displayed. anydoc formats numbers, and this does the rest."""

import re
from datetime import datetime, timedelta
from xml.etree.ElementTree import Element, SubElement

from scrapemind.reading.formats.office.charts import CHART, has_chart
from scrapemind.reading.formats.office.hidden import mark_raised
from scrapemind.reading.formats.office.package import Package, attribute, is_on, text_of
from scrapemind.reading.formats.prose import unread

UNCALCULATED = unread("a formula with no saved value").text
PICTURE = unread("a picture").text

# The built-in formats that no file spells out. Short dates follow the viewer's locale, so ISO.
_BUILT_IN = {
    **{"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"},
    **dict.fromkeys(("5", "6", "37", "38", "41", "42"), "#,##0;(#,##0)"),
    **dict.fromkeys(("7", "8", "39", "40", "43", "44"), "#,##0.00;(#,##0.00)"),
    **{"14": "yyyy-mm-dd", "15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy", "18": "h:mm AM/PM"},
    **{"19": "h:mm:ss AM/PM", "20": "h:mm", "21": "h:mm:ss", "22": "yyyy-mm-dd h:mm"},
    **{"45": "mm:ss", "46": "[h]:mm:ss", "47": "mm:ss.0"},
}
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]|am/pm|a/p|y+|m+|d+|h+|s+(?:\.0+)?|general|.', re.I)
_TIME_UNIT = re.compile(r"y+|m+|d+|h+|s+(\.0+)?|\[(h+|m+|s+)]", re.IGNORECASE)
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def mend_workbook(package: Package) -> None:
    styles, strings = package.tree("xl/styles.xml"), package.tree("xl/sharedStrings.xml")
    for run in strings.findall(".//{*}r"):
        text = run.find("{*}t")
        if attribute(run.find("*/{*}vertAlign"), "val") == "superscript":
            mark_raised(text)
        if is_on(run.find("*/{*}strike")) and text is not None and text.text:
            text.text = f"~~{text.text}~~"
    dates = _settle_formats(styles)
    is_1904 = attribute(package.tree("xl/workbook.xml").find("{*}workbookPr"), "date1904")
    epoch = datetime.fromisoformat("1904-01-01" if is_1904 in ("1", "true") else "1899-12-30")
    for name in package.names(r"xl/worksheets/[^/]+\.xml"):
        if not (dates or package.holds(name, rb'[<:](f|drawing)\b|(ht|width)="0"')):
            continue
        sheet = package.tree(name)
        for line in [*sheet.findall("*/{*}row[@ht='0']"), *sheet.findall("*/{*}col[@width='0']")]:
            line.set("hidden", "1")
        for cell in sheet.iterfind("{*}sheetData/*/{*}c"):
            value, code = cell.findtext("{*}v"), dates.get(cell.get("s", "0"))
            if not value and cell.find("{*}f") is not None and cell.get("t") != "str":
                _write(cell, UNCALCULATED)
            elif value and code and cell.get("t", "n") == "n" and 0 <= float(value) < 2_900_000:
                _write(cell, shown_time(float(value), code, epoch))
        for drawing in package.related(name, "drawing"):
            _append_drawing(sheet, drawing)


def _settle_formats(styles: Element) -> dict[str, str]:
    """Spell out each style's format, with any striking out. Returns those of dates and times."""
    namespace = styles.tag.removesuffix("styleSheet")
    formats = styles.find("{*}numFmts")
    formats = SubElement(styles, f"{namespace}numFmts") if formats is None else formats
    codes = _BUILT_IN | {f.get("numFmtId", ""): f.get("formatCode", "") for f in formats}
    fonts = enumerate(styles.iterfind("{*}fonts/*"))
    struck = {str(n) for n, font in fonts if is_on(font.find("{*}strike"))}
    dates = {}
    for n, style in enumerate(styles.iterfind("{*}cellXfs/*")):
        code = codes.get(style.get("numFmtId", ""), "")
        is_date = any(map(_TIME_UNIT.fullmatch, _TOKEN.findall(code)))
        if style.get("fontId") in struck:
            code = _struck_format(code or "General")
        if is_date:
            dates[str(n)] = code
        elif code:
            style.set("numFmtId", number := str(10_000 + n))
            SubElement(formats, f"{namespace}numFmt", numFmtId=number, formatCode=code)
    return dates


def _struck_format(code: str) -> str:
    sections = code.split(";")
    sections += [] if "@" in code else ["@"]
    return ";".join(re.sub(r"^((?:\[[^]$h]*])*)(.+)", r'\1"~~"\2"~~"', part) for part in sections)


def shown_time(days: float, code: str, epoch: datetime) -> str:
    """A date, a time or a duration as a format code shows it, with English names."""
    tokens = _TOKEN.findall(code)
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    units = [token.lower().strip("[]")[0] for token in tokens if _TIME_UNIT.fullmatch(token)]
    seconds = round(days * 86_400, 3 if "s.0" in code.lower() else 0)
    moment = epoch + timedelta(seconds=seconds)
    has_meridiem = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    hour = (moment.hour % 12 or 12) if has_meridiem else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    pieces, unit = [], 0
    for token in tokens:
        low = token.lower()
        if not _TIME_UNIT.fullmatch(low):
            pieces.append(_literal(token, moment))
            continue
        if low[0] == "[":
            pieces.append(f"{int(seconds // _SECONDS[low[1]]):0{len(low) - 2}}")
        elif low[0] == "y":
            pieces.append(moment.strftime("%y" if len(low) < 3 else "%Y"))
        elif low[0] in "dm" and len(low) > 2:
            name = moment.strftime("%A" if low[0] == "d" else "%B")
            pieces.append(name if len(low) == 4 else name[:3])
        else:
            digits, point, places = low.partition(".")
            beside_time = units[unit - 1 : unit] == ["h"] or units[unit + 1 : unit + 2] == ["s"]
            number = moment.minute if low[0] == "m" and beside_time else numbers[low[0]]
            fraction = f"{moment.microsecond:06}"[: len(places)]
            pieces.append(f"{number:0{len(digits)}}{point}{fraction}")
        unit += 1
    return "".join(pieces)


def _literal(token: str, moment: datetime) -> str:
    if token.lower() in ("am/pm", "a/p"):
        return token.upper().split("/")[moment.hour >= 12]
    return "" if token[0] in "[_*" else token.removeprefix("\\").strip('"')


def _write(cell: Element, text: str) -> None:
    namespace = cell.tag.removesuffix("c")
    cell[:] = []
    cell.attrib.pop("s", None)
    cell.set("t", "inlineStr")
    SubElement(SubElement(cell, f"{namespace}is"), f"{namespace}t").text = text


def _append_drawing(sheet: Element, drawing: Element) -> None:
    """Text boxes, pictures and charts float over a sheet. They become notes below its last row."""
    boxes = drawing.iterfind(".//{*}txBody")
    notes = [" ".join(map(text_of, box)) for box in boxes]
    notes += [PICTURE] * (drawing.find(".//{*}pic") is not None) + [CHART] * has_chart(drawing)
    for rows in sheet.iterfind("{*}sheetData"):
        namespace = rows.tag.removesuffix("sheetData")
        last = int(rows[-1].get("r", len(rows))) if len(rows) else 0
        for number, note in enumerate(notes, last + 2):
            row = SubElement(rows, f"{namespace}row", r=str(number))
            _write(SubElement(row, f"{namespace}c", r=f"A{number}"), note)
