"""A file's bytes, told apart by what they hold and never by the file's name."""

import gzip
import io
import re
import zlib
from functools import cached_property
from typing import Any, TypeVar

import pydantic
from django.conf import settings
from django.utils.translation import gettext as _
from pydantic_core import from_json

from larp.files.reading import limits
from larp.files.reading.limits import Unreadable

V = TypeVar("V", bound=pydantic.BaseModel)
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # XLSX and ODS; XLS, or any that has a password
PICTURES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")
# Left to choose among all encodings, the library reads a short file's “Søren” as “Sřren”.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def unpacked(content: bytes, most: int) -> bytes:
    """A gzipped file's first `most` bytes, or all for -1. Any other file comes back as it is."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read(most)
    except (OSError, EOFError, zlib.error):
        raise Unreadable(_("This packed file is damaged or cut short.")) from None


class Source:
    def __init__(self, content: bytes, limited: bool = True) -> None:
        if limited and len(content) > settings.UPLOAD_MAX_SIZE:
            message = _("This file is larger than %(most)d MB, which is the limit.")
            raise Unreadable(message, most=settings.UPLOAD_MAX_SIZE >> 20)
        self.limited = limited
        self.content = unpacked(content, limits.MOST_UNPACKED + 1 if limited else -1)
        if limited:
            limits.check_unpacked(len(self.content))
        if not self.content.strip():
            raise Unreadable(_("This file is empty."))

    @cached_property
    def text(self) -> str:
        from charset_normalizer import from_bytes

        # Judging by looks, the library takes “−3” in UTF-8 for Windows text, and dots for noise.
        # With a sample of one byte and no bar on noise, it goes by what decodes the whole file.
        best = from_bytes(
            self.content,
            cp_isolation=ENCODINGS,
            steps=1,
            chunk_size=1,
            threshold=100,
            preemptive_behaviour=False,
        ).best()
        if best is None or "\0" in (text := str(best)):
            raise Unreadable(_("This is not text in UTF-8, UTF-16 or the Windows encoding."))
        return text.lstrip("\ufeff")

    @cached_property
    def shape(self) -> str:
        """`workbook`, `json`, `xml`, `text`, or `binary` for anything else."""
        if self.content.startswith(WORKBOOKS):
            return "workbook"
        if self.content.startswith(PICTURES) or re.search(rb"^[\1-\10]|\0{4}", self.content[:512]):
            return "binary"
        if re.match(r'\s*(\{|\[\s*[\[\]{"0-9])', self.text):
            return "json"
        return "xml" if re.match(r"\s*<[?!A-Za-z]", self.text) else "text"

    @cached_property
    def json(self) -> dict[str, Any]:
        """The object that the file holds. Empty if it holds anything else."""
        if self.shape != "json":
            return {}
        if self.limited:
            # Counted before parsing, since a list costs thirty times the memory of its brackets.
            values = self.text.count(",") + 2 * (self.text.count("[") + self.text.count("{"))
            limits.at_most(values, limits.MOST_VALUES, _("values"))
        if re.search(r"(?<!\\)(\\\\)*+\\u0000", self.text):
            raise Unreadable(_("Text may not hold a NUL character."))
        try:
            found = from_json(self.text, allow_inf_nan=False)  # it refuses deep nesting too
        except ValueError as error:
            raise Unreadable(_("This JSON is broken: %(why)s."), why=error) from None
        return found if isinstance(found, dict) else {}


def parsed(kind: type[V], given: object) -> V:
    try:
        return kind.model_validate(given)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))[:200]
        why = fault["msg"].removeprefix("Value error, ").removesuffix(".")
        raise Unreadable(_("At %(place)s: %(why)s."), place=place, why=why) from None
