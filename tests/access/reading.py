"""What a person can read in a reply, whatever its format."""

import gzip
import io
import zipfile

from pypdf import PdfReader


def text_of(content):
    if content.startswith(b"%PDF"):
        pdf = PdfReader(io.BytesIO(content))
        return "\n".join([pdf.metadata.title or "", *(x.extract_text() for x in pdf.pages)])
    if content.startswith(b"\x1f\x8b"):
        return text_of(gzip.decompress(content))
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return "\n".join(f"{x}\n{text_of(archive.read(x))}" for x in archive.namelist())
    return content.decode(errors="replace")


def readable(response):
    """The status, the headers that say something, and the body."""
    named = ("Location", "HX-Redirect", "Content-Disposition")
    head = [str(response.status_code), *(response[x] for x in named if x in response)]
    return "\n".join([*head, text_of(response.getvalue())])
