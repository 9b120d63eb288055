from typing import Any, TypeVar

import pydantic
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

V = TypeVar("V", bound=pydantic.BaseModel)


def parse(kind: type[V], facts: dict[str, Any]) -> V:
    """One of the rulebook's values, or Django's error by field."""
    try:
        return kind.model_validate(facts)
    except pydantic.ValidationError as error:
        by_field: dict[str, list[str]] = {}
        for fault in error.errors():
            field = str(fault["loc"][0]) if fault["loc"] else NON_FIELD_ERRORS
            by_field.setdefault(field, []).append(fault["msg"].removeprefix("Value error, "))
        raise ValidationError(by_field) from None
