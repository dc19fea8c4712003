"""Small PDFs, Office files and pictures, made to order."""

import io
import zipfile
import zlib


def text_at(x, y, text, size=10, font="Times-Roman"):
    """The operators that draw `text`, for a page of `pdf`."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def column(*lines, x=72, top=700):
    return "".join(text_at(x, top - 12 * n, line) for n, line in enumerate(lines))


def row_at(y, *cells, x=72, step=110, font="Times-Roman"):
    return "".join(text_at(x + step * n, y, c, font=font) for n, c in enumerate(cells) if c)


def picture_at(x, y, width, height, grey="FF"):
    return f"q {width} 0 0 {height} {x} {y} cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID {grey}> EI Q\n"


PICTURE = picture_at(0, 0, 612, 792)
"""A blank picture that fills a page, as a scan does."""


def pdf(*pages, catalog="", annotations="", resources="", extra=()):
    """A PDF with these pages, each its operators, or those already deflated.

    Page `n`, from 0, is object `3 + 2 * n`, and the `extra` objects follow the last page's two.
    The font `Mapped` takes its map to Unicode from the first of them.
    """
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for name in ("Times-Roman", "Times-Bold", "Courier")
    )
    to_unicode = f"/ToUnicode {3 + 2 * len(pages)} 0 R"
    fonts += f" /Mapped << /Type /Font /Subtype /Type1 /BaseFont /Helvetica {to_unicode} >>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>".encode(),
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792] "
        f"/Resources << /Font << {fonts} >> {resources} >> >>".encode(),
    ]
    for page in pages:
        data = page if isinstance(page, bytes) else zlib.compress(page.encode("cp1252"))
        objects += [
            b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R /Annots [%b] >>"
            % (len(objects) + 2, annotations.encode()),
            b"<< /Length %d /Filter /FlateDecode >>\nstream\n%b\nendstream" % (len(data), data),
        ]
    objects += [body.encode() for body in extra]
    file, index = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF" % (size, len(file))
    return bytes(file + b"xref\n0 %d\n" % size + index + trailer)


def unicode_map(pairs):
    """The stream that tells which character each of a font's letters stands for."""
    entries = " ".join(f"<{ord(drawn):02X}> <{ord(meant):04X}>" for drawn, meant in pairs.items())
    body = f"begincmap {len(pairs)} beginbfchar {entries} endbfchar endcmap"
    return f"<< /Length {len(body)} >>\nstream\n{body}\nendstream"


def archive(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return file.getvalue()


def picture(text, kind="PNG", size=(640, 160)):
    """A picture of `text`, as a PNG or a scanned PDF."""
    from PIL import Image, ImageDraw

    image, file = Image.new("L", size, "white"), io.BytesIO()
    ImageDraw.Draw(image).text((20, 50), text, font_size=32)
    image.save(file, kind)
    return file.getvalue()


def deflated_zeros(megabytes):
    """A zlib stream that is cheap to make, and inflates to a thousand times its size."""
    packer = zlib.compressobj(9)
    first, again = (packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    return first + again * (megabytes - 1)
