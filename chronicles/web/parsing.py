import math
import re
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework import parsers
from rest_framework.exceptions import ParseError

DEEPEST = 20
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _check(value: object, depth: int = 0) -> None:
    if depth > DEEPEST:
        raise RecursionError
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise ParseError(_("Text may not hold a NUL or half of a surrogate pair."))
    if isinstance(value, int | float) and not -math.inf < value < math.inf:
        raise ParseError(_("A number is too large."))
    if isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, depth + 1)


class JSONParser(parsers.JSONParser):
    """Refuses what no database can store, wherever in the body it is."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            body = super().parse(stream, media_type, parser_context)
            _check(body)
        except RecursionError:
            raise ParseError(_("JSON may nest %(most)d deep.") % {"most": DEEPEST}) from None
        return body
