from types import NoneType
from typing import Any, Literal, get_args, get_origin

from rest_framework import serializers as s

from rulebook.rulesets import house
from web.common.serializers import Serializer

FIELD_FOR = {bool: s.BooleanField, int: s.IntegerField, float: s.FloatField}


def _field_for(kind: Any) -> Any:
    """It only reads the JSON. The rulebook checks limits and choices."""
    if get_origin(kind) is Literal:
        *first, last = (f"`{choice}`" for choice in get_args(kind))
        return s.CharField(required=False, help_text=f"{', '.join(first)} or {last}.")
    may_be_empty = NoneType in get_args(kind)
    while get_args(kind):  # past `| None` and `Annotated`
        kind = get_args(kind)[0]
    return FIELD_FOR[kind](required=False, allow_null=may_be_empty)


class HouseRules(Serializer):
    # A rule that is a plain number, perhaps empty, a yes or no, or a choice needs no line here.
    prices = s.DictField(child=s.FloatField(), required=False)
    action_kinds = s.ListField(child=s.CharField(), required=False)
    starting_xp = s.FloatField(required=False, allow_null=True)
    monthly_xp_cap = s.FloatField(required=False, allow_null=True)
    carry_over = s.FloatField(required=False, help_text="A successor’s share, from 0 to 1.")

    def get_fields(self) -> dict[str, Any]:
        declared = super().get_fields()
        return {
            name: declared[name] if name in declared else _field_for(rule.annotation)
            for name, rule in house.HouseRules.model_fields.items()
        }

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt rule is passed on to be refused, rather than dropped in silence.
        parsed = super().to_internal_value(data)
        return {name: data[name] for name in data.keys() - self.fields.keys()} | parsed
