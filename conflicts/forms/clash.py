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
from chronicles.web.forms import Form
from conflicts import lineup, phone
from conflicts.models import Contestant, Effect
from conflicts.wording import DURATIONS
from rulebook.catalogue import DURATION
from rulebook.clash import MOST_CONTESTANTS, Basis
from rulebook.natures import is_veil, natures_of, opposing
from rulebook.words import title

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
    basis = forms.ChoiceField(required=False)
    name = forms.CharField(required=False, max_length=80)
    duration = forms.RegexField(DURATION, required=False)
    modifier = forms.IntegerField(required=False, min_value=-60, max_value=60)
    away = forms.BooleanField(required=False)
    aware = forms.BooleanField(required=False)
    willpower = forms.BooleanField(required=False)

    contestant: Contestant | None = None

    def __init__(
        self,
        data: QueryDict,
        member: Member,
        character: Character,
        effects: Sequence[Effect],
        against: Sequence[str],
    ) -> None:
        rules = member.rules
        self.character, self.effects = character, {str(x.pk): x for x in effects}
        borne = {x.power for x in effects if x.target_id == x.user_id}
        own = [x for x, _pool in phone.powers(rules, character) if x.slug not in borne]
        own = own if character.is_active else []
        self.natures = {key: x.natures for key, x in self.effects.items()}
        self.natures |= {x.slug: natures_of(rules, x) for x in own}
        self.offered = [
            (key, x.name, "" if x.user_id == x.target_id else x.target.name, True)
            for key, x in self.effects.items()
        ] + [(x.slug, x.name, "", False) for x in own]

        def fitness(key: str) -> tuple[bool, bool]:
            natures = self.natures[key]
            fits = any(rival in natures for _how, rival in opposing(against))
            fits |= any(rival in against for _how, rival in opposing(natures))
            return fits, any(opposing(natures)) or is_veil(natures)

        data = data.copy()
        data.setdefault(f"{character.pk}-using", max(self.natures, key=fitness, default="-"))
        super().__init__(data, prefix=str(character.pk))
        self.said = {name: data.get(self.add_prefix(name), "") for name in self.fields}
        self.set_choices(using=[(x, x) for x in (*self.natures, "-")], basis=bases(member))

    def side(self) -> lineup.Side:
        said = self.cleaned_data
        using = said["using"]
        source: dict[str, Any] = {"power": using}
        if using == "-":
            source = {"basis": basis_from(said["basis"] or "resistance:yes"), "name": said["name"]}
        elif using in self.effects:
            source = {"effect": self.effects[using]}
        return lineup.Side(
            self.character,
            duration=said["duration"],
            modifier=said["modifier"] or 0,
            present=not said["away"],
            aware=said["aware"],
            willpower=said["willpower"] or None,
            **source,
        )


def side_forms(member: Member, data: QueryDict) -> list[SideForm]:
    chosen = ids([*data.getlist("who"), *data.getlist("add")])[:MOST_CONTESTANTS]
    chosen = [pk for pk in chosen if str(pk) != data.get("drop")]
    cast = Character.objects.open_to(member).in_bulk(chosen)
    running = Effect.objects.visible_to(member).running().filter(user__in=chosen)
    effects = list(running.select_related("target"))
    found: list[SideForm] = []
    for character in (cast[pk] for pk in chosen if pk in cast):
        against = [n for x in found for n in x.natures.get(x.said["using"], ())]
        own = [effect for effect in effects if effect.user_id == character.pk]
        found.append(SideForm(data, member, character, own, against))
    return found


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
    duration = forms.ChoiceField(label=gettext_lazy("Meant to last"), choices=DURATIONS.items())
