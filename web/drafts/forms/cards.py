"""A clan, a sect or the like, chosen from cards that say what each one is."""

from dataclasses import dataclass
from typing import cast

from django import forms
from django.utils.translation import gettext as _

from rulebook.rulesets.rules import Rules

MAX_OPEN = 25
FIELD_TEMPLATE = "drafts/_cards_field.html"


@dataclass(frozen=True)
class Card:
    name: str
    summary: str = ""
    note: str = ""  # a clan's Disciplines, or a power's level


class Cards(forms.RadioSelect):
    """The label of each choice is a `Card`."""

    template_name = "drafts/_cards.html"


class ManyCards(forms.CheckboxSelectMultiple):
    template_name = "drafts/_cards.html"


def clan_disciplines(rules: Rules, clan: str) -> list[str]:
    own = rules.clans[clan].disciplines if clan in rules.clans else ()
    return [rules.disciplines[slug].name for slug in own if rules.disciplines[slug].is_offered]


def show_as_cards(rules: Rules, field: forms.Field, kind: str, folded: bool = False) -> None:
    """Unless it is `folded`, a short list lies open until something is chosen."""

    def card(slug: str, name: str) -> Card:
        if not slug:
            return Card(_("Not chosen yet"))
        if kind == "clan":
            return Card(name, rules.clans[slug].summary, " · ".join(clan_disciplines(rules, slug)))
        return Card(name, rules.summary_of(f"{kind}:{slug}"))

    choices = cast(list[tuple[str, str]], cast(forms.ChoiceField, field).choices)
    cards = [(slug, card(slug, name)) for slug, name in choices]
    field.template_name = FIELD_TEMPLATE  # type: ignore[attr-defined]
    field.widget = Cards({"open": not folded and len(cards) <= MAX_OPEN}, cards)


def explain(rules: Rules, field: forms.Field, term: str) -> None:
    """Says what a word such as Touchstone means, before whatever help the field has."""
    field.help_text = f"{rules.summary_of(term)} {field.help_text}".strip()
