"""What the catalogue's forms offer, in words."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from rulebook.core.names import name_of
from rulebook.rulesets.catalogue import Listing
from rulebook.rulesets.rules import Rules

Choices = list[tuple[Any, Any]]
NONE: Choices = [("", "—")]


def named(listings: Mapping[str, Listing]) -> Choices:
    return [(slug, listing.name) for slug, listing in listings.items()]


def titled(slugs: Iterable[str]) -> Choices:
    return [(slug, name_of(slug)) for slug in slugs]


def worded(words: Mapping[str, Any]) -> Choices:
    return [(slug, capfirst(text)) for slug, text in words.items()]


def traits(rules: Rules) -> Choices:
    return [
        (_("Attributes"), titled(rules.ruleset.attribute_slugs)),
        (_("Skills"), titled(sorted(rules.ruleset.skill_slugs))),
        (_("Disciplines"), named(rules.disciplines)),
    ]


def select(label: Any, help_text: Any = "") -> forms.ChoiceField:
    """It may be left empty. Its form gives it its choices."""
    return forms.ChoiceField(label=label, required=False, help_text=help_text)


def in_stored_order(ticked: list[str], stored: Iterable[str]) -> list[str]:
    """Ticks come in the order of the page, which must not count as a change."""
    kept = [x for x in stored if x in ticked]
    return kept + [x for x in ticked if x not in kept]
