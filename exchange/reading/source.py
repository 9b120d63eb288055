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

from exchange.reading import limits
from exchange.reading.cells import short
from exchange.reading.limits import Unreadable

V = TypeVar("V", bound=pydantic.BaseModel)
CHRONICLE = "seneschal-chronicle"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # XLSX and ODS; XLS, or any that has a password
PICTURES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8")


def unpacked(content: bytes, most: int) -> bytes:
    """A gzipped file's first `most` bytes, or all for -1. Any other file comes back as it is."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read(most)
    except (OSError, EOFError, zlib.error):
        raise Unreadable(_("This packed file is damaged or cut short.")) from None


def opens_as_chronicle(content: bytes) -> bool:
    """Told from the first bytes, so that nothing else is unpacked or parsed without limits."""
    opening = rb'\s*\{\s*"format"\s*:\s*"%s"' % CHRONICLE.encode()
    return bool(re.match(opening, unpacked(content, 200)))


class Source:
    def __init__(self, content: bytes, limited: bool = True, whole: bool = False) -> None:
        """Only a `whole` chronicle unpacks to more than could have been sent unpacked."""
        if limited and len(content) > settings.UPLOAD_MAX_SIZE:
            message = _("This file is larger than %(most)d MB, which is the limit.")
            raise Unreadable(message, most=settings.UPLOAD_MAX_SIZE >> 20)
        self.limited = limited
        self.is_export = opens_as_chronicle(content)
        most = limits.MAX_UNPACKED if whole and self.is_export else settings.UPLOAD_MAX_SIZE
        self.content = unpacked(content, most + 1 if limited else -1)
        if limited:
            limits.check_unpacked(len(self.content), most)
        if not self.content or self.content.isspace():
            raise Unreadable(_("This file is empty."))

    @cached_property
    def encoding(self) -> str | None:
        import chardet

        # Left to choose among mainframes' encodings too, it takes a short roster for EBCDIC.
        eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
        return chardet.detect(
            self.content, encoding_era=eras, max_bytes=len(self.content), prefer_superset=True
        )["encoding"]

    @cached_property
    def text(self) -> str:
        """Empty if the file is no text."""
        try:
            text = self.content.decode(self.encoding) if self.encoding else ""
        except UnicodeDecodeError:
            raise Unreadable(_("This text is damaged or cut short.")) from None
        return "" if "\0" in text else text.lstrip("\ufeff")

    @cached_property
    def shape(self) -> str:
        """`workbook`, `json`, `xml`, `text`, or `binary` for anything else."""
        if self.is_export:
            return "json"
        if self.content.startswith(WORKBOOKS):
            return "workbook"
        if self.content.startswith(PICTURES) or not self.text:
            return "binary"
        if re.match(r'\s*(\{|\[\s*[\[\]{"0-9])', self.text):
            return "json"
        return "xml" if re.match(r"\s*<[?!A-Za-z]", self.text) else "text"

    @cached_property
    def json(self) -> dict[str, Any]:
        """The object that the file holds. Empty if it holds anything else."""
        if self.shape != "json":
            return {}
        # An export is UTF-8 already, and as text it could take four times the memory.
        data = self.content if self.is_export else self.text.encode()
        if self.limited:
            # Counted before parsing, since a list costs thirty times the memory of its brackets.
            values = data.count(b",") + 2 * (data.count(b"[") + data.count(b"{"))
            limits.at_most(values, limits.MAX_VALUES, _("values"))
        if re.search(rb"(?<!\\)(\\\\)*+\\u0000", data):
            raise Unreadable(_("Text may not hold a NUL character."))
        try:
            found = from_json(data, allow_inf_nan=False)  # it refuses deep nesting too
        except ValueError as error:
            message = _("This JSON is broken, cut short or nested too deep, at line %(line)s.")
            line = re.search(r"line ([0-9]+)", str(error))
            raise Unreadable(message, line=line[1] if line else 1) from None
        return found if isinstance(found, dict) else {}


def parsed(kind: type[V], given: object) -> V:
    try:
        return kind.model_validate(given)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))[:200]
        if fault["type"] == "value_error":  # one of our own checks, in our own words
            why = str(fault["ctx"]["error"]).removesuffix(".")
        elif fault["type"] == "missing":
            why = _("this is missing")
        else:
            why = _("“%(text)s” does not belong there") % {"text": short(str(fault["input"]))}
        raise Unreadable(_("At %(place)s: %(why)s."), place=place, why=why) from None
