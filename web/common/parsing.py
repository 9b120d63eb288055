import math
import re
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError

MAX_DEPTH = 20
MAX_ITEMS = 1000  # in a list or a map whose field sets no limit of its own
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _check(value: object, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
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

    @staticmethod
    def mend(value: Any) -> Any:
        return value

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            body = self.mend(super().parse(stream, media_type, parser_context))
            _check(body)
        except RecursionError:
            raise ParseError(_("JSON may nest %(most)d deep.") % {"most": MAX_DEPTH}) from None
        return body


def _mended(value: Any) -> Any:
    if isinstance(value, str):
        return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value)
    if isinstance(value, dict):
        return {_mended(name): _mended(inner) for name, inner in value.items()}
    return [_mended(inner) for inner in value] if isinstance(value, list) else value


class MendingJSONParser(JSONParser):
    """For a batch, where one bad letter must not keep all the rest from arriving."""

    mend = staticmethod(_mended)


def check_lengths(field: serializers.Field[Any, Any, Any, Any], data: Any) -> None:
    """DRF checks a list's length only after it has validated, and so looked up, every item."""
    if isinstance(field, serializers.Serializer) and isinstance(data, Mapping):
        for name, inner in field.fields.items():
            try:
                check_lengths(inner, inner.get_value(data))
            except serializers.ValidationError as error:
                raise serializers.ValidationError({name: error.detail}) from None
    elif (child := getattr(field, "child", None)) is not None and isinstance(data, list | dict):
        limit = getattr(field, "max_length", None) or MAX_ITEMS
        if len(data) > limit:
            raise serializers.ValidationError(_("Send at most %(limit)d.") % {"limit": limit})
        for item in data.values() if isinstance(data, dict) else data:
            check_lengths(child, item)
