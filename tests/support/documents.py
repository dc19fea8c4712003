"""Small PDFs and pictures, made to order."""

import io
import zlib


def text_at(x, y, text, size=10, font="Times-Roman"):
    """The operators that draw `text`, for a page of `pdf`."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def column(*lines, x=72, top=700):
    return "".join(text_at(x, top - 12 * n, line) for n, line in enumerate(lines))


PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID FF> EI Q\n"
"""A blank picture that fills a page, as a scan does."""


def pdf(*pages):
    """A PDF with these pages, each its operators, or those already deflated."""
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for name in ("Times-Roman", "Times-Bold", "Courier")
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792] "
        f"/Resources << /Font << {fonts} >> >> >>".encode(),
    ]
    for page in pages:
        data = page if isinstance(page, bytes) else zlib.compress(page.encode("cp1252"))
        objects += [
            b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R >>" % (len(objects) + 2),
            b"<< /Length %d /Filter /FlateDecode >>\nstream\n%b\nendstream" % (len(data), data),
        ]
    file, index = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF" % (size, len(file))
    return bytes(file + b"xref\n0 %d\n" % size + index + trailer)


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
