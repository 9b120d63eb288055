"""Hunger, wounds and the like. They change too often for the journal, so game night logs them."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from rulebook.character.trackers import Tracker
from rulebook.character.wounds import Wounds
from rulebook.rulesets.rules import Rules


def level_of(rules: Rules, character: Character, slug: str, boxes: int = 0) -> tuple[Tracker, int]:
    """Only Health needs its `boxes`."""
    for tracker, level in character.levels(rules, boxes).items():
        if tracker.slug == slug:
            return tracker, level
    raise ValidationError({slug: _("This character has no such tracker.")})


def check_kind(rules: Rules, kind: str, field: str) -> None:
    if kind not in rules.ruleset.damage_kinds:
        known = ", ".join(rules.ruleset.damage_kinds)
        raise ValidationError(
            {field: _("The kinds of damage here are: %(known)s.") % {"known": known}}
        )


def _marked(rules: Rules, now: Wounds, damage: Mapping[str, int]) -> Wounds:
    for kind in damage:
        check_kind(rules, kind, "damage")
    if (after := Wounds(now.boxes, {**now.damage, **damage})).left < 0:
        raise ValidationError({"damage": _("Health has only %(n)d boxes.") % {"n": now.boxes}})
    return after


def steps_to(
    rules: Rules, character: Character, levels: Mapping[str, Any], boxes: int
) -> dict[str, int]:
    """How far each counter is from these levels. `damage` wins over a `health` as it stands."""
    wounds = character.wounds(rules, boxes)
    now = character.counters(rules) | dict(wounds.damage)
    wanted = {slug: level for slug, level in levels.items() if slug != "damage"}
    for slug, level in wanted.items():
        tracker, _level = level_of(rules, character, slug, boxes)
        if not 0 <= level <= tracker.maximum:
            facts = {"name": tracker.name, "most": tracker.maximum}
            raise ValidationError({slug: _("%(name)s runs from 0 to %(most)d here.") % facts})
    after = _marked(rules, wounds, levels.get("damage", {}))
    if (health := wanted.pop("health", wounds.left)) != wounds.left:
        after = after.with_left(health)
    return {x: n - now[x] for x, n in {**wanted, **after.damage}.items() if n != now[x]}
