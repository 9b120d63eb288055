"""The line-up of a clash, which is built up a tap at a time and previewed after each."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Contestant, Effect
from conflicts.queries import guessing, lineup
from conflicts.queries.guessing import Option
from conflicts.queries.wording import DURATIONS
from rulebook.core.words import title
from rulebook.play.clash import MAX_CONTESTANTS, Basis
from rulebook.rulesets.durations import DURATION
from web.common.forms import Form

MODIFIERS = [(n, f"{n:+d}" if n else "—") for n in range(5, -6, -1)]


def ids(values: Sequence[str]) -> list[UUID]:
    found = []
    for value in values:
        with suppress(ValueError):
            found.append(UUID(value))
    return list(dict.fromkeys(found))


def bases(member: Member) -> list[tuple[str, str]]:
    """What a power outside the catalogue may roll, as choices."""
    dots = [(f"dots:{n}", _("Its dots: %(n)d") % {"n": n}) for n in range(11)]
    ruleset = member.rules.ruleset
    traits = [(f"trait:{x}", title(x)) for x in (*ruleset.attribute_slugs, *ruleset.skill_slugs)]
    return [("resistance:yes", _("The highest Resistance")), *dots, *traits]


def basis_from(choice: str) -> Basis:
    kind, _colon, value = choice.partition(":")
    return Basis.model_validate({kind: True if kind == "resistance" else value})


class SideForm(Form):
    """One contestant. The page draws these fields by hand, which is several times quicker."""

    using = forms.ChoiceField()
    guessed = forms.CharField(required=False)  # if `using` equals this, it was only guessed
    basis = forms.ChoiceField(required=False)
    name = forms.CharField(required=False, max_length=80)
    duration = forms.RegexField(DURATION, required=False)
    modifier = forms.IntegerField(required=False, min_value=-60, max_value=60)
    away = forms.BooleanField(required=False)
    aware = forms.BooleanField(required=False)
    willpower = forms.BooleanField(required=False)

    contestant: Contestant | None = None

    def __init__(
        self, data: QueryDict, member: Member, character: Character, offered: Sequence[Option]
    ) -> None:
        super().__init__(data, prefix=str(character.pk))
        self.character = character
        self.offered = offered
        self.effects = {x.key: x.effect for x in offered if x.effect}
        self.values = {name: data.get(self.add_prefix(name), "") for name in self.fields}
        self.set_choices(
            using=[(x, x) for x in (*(x.key for x in offered), "-")], basis=bases(member)
        )

    def side(self) -> lineup.Side:
        values = self.cleaned_data
        using = values["using"]
        source: dict[str, Any] = {"power": using}
        if using == "-":
            source = {
                "basis": basis_from(values["basis"] or "resistance:yes"),
                "name": values["name"],
            }
        elif using in self.effects:
            source = {"effect": self.effects[using]}
        return lineup.Side(
            self.character,
            duration=values["duration"],
            modifier=values["modifier"] or 0,
            present=not values["away"],
            aware=values["aware"],
            willpower=values["willpower"] or None,
            **source,
        )


def _with_guesses(data: QueryDict, offered: Mapping[UUID, Sequence[Option]]) -> QueryDict:
    """Guesses are made again when the line-up changes, and never as the dice are rolled."""
    again = ("add" in data or "drop" in data) and "how" not in data
    data = data.copy()
    chosen = {}
    for pk, options in offered.items():
        using = data.get(f"{pk}-using")
        if using and not (again and using == data.get(f"{pk}-guessed")):
            chosen[pk] = [x for x in options if x.key == using]
    guesses = guessing.guess({**offered, **chosen})
    for pk in offered.keys() - chosen.keys():
        data[f"{pk}-using"] = data[f"{pk}-guessed"] = guesses[pk].key if pk in guesses else "-"
    return data


def named_sides(data: QueryDict) -> list[UUID]:
    dropped = ids(data.getlist("drop"))
    return [x for x in ids([*data.getlist("who"), *data.getlist("add")]) if x not in dropped]


def side_forms(member: Member, data: QueryDict) -> list[SideForm]:
    named = named_sides(data)[:MAX_CONTESTANTS]
    cast = Character.objects.open_to(member).in_bulk(named)
    running = Effect.objects.visible_to(member).running().filter(user__in=named)
    effects = list(running.select_related("target"))
    offered = {
        pk: guessing.options(member.rules, cast[pk], [x for x in effects if x.user_id == pk])
        for pk in named
        if pk in cast
    }
    data = _with_guesses(data, offered)
    return [SideForm(data, member, cast[pk], options) for pk, options in offered.items()]


class SideChangeForm(Form):
    character = forms.UUIDField()
    present = forms.NullBooleanField()
    aware = forms.NullBooleanField()
    willpower = forms.NullBooleanField()
    duration = forms.RegexField(DURATION, required=False)


class SuccessesForm(Form):
    def __init__(self, data: Mapping[str, Any] | None, tied: Sequence[Contestant]) -> None:
        super().__init__(data)
        for x in tied:
            self.fields[str(x.character_id)] = forms.IntegerField(
                label=x.character.name, min_value=0, max_value=200
            )

    def successes(self) -> dict[UUID, int]:
        return {UUID(pk): successes for pk, successes in self.cleaned_data.items()}


class WinnerForm(Form):
    winner = forms.UUIDField()


class LengthForm(Form):
    character = forms.ChoiceField(label=gettext_lazy("Whose power"))
    duration = forms.ChoiceField(label=gettext_lazy("Duration"), choices=DURATIONS.items())
