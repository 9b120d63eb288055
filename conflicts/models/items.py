from collections.abc import Iterable

from django.db import models

from characters.models import Character
from chronicles.models import Member
from chronicles.models.watched import WatchedQuerySet
from conflicts.models.deeds import Deed, NightRecord
from rulebook.rulesets.catalogue import Gear
from rulebook.rulesets.rules import Rules


class ItemQuerySet(WatchedQuerySet["Item"]):
    def visible_to(self, member: Member) -> "ItemQuerySet":
        found = self.filter(chronicle_id=member.chronicle_id)
        if narration := member.narration:
            return found.filter(holder__in=narration.cast)
        return found if member.is_storyteller else found.filter(holder__in=member.character_ids)


class Item(NightRecord):
    """A numbered card. With no holder it is in the storytellers' box."""

    number = models.PositiveIntegerField()
    name = models.CharField(max_length=80)
    text = models.TextField(blank=True)
    staff_text = models.TextField(blank=True)
    gear = models.JSONField(default=list, blank=True)  # slugs of the ruleset's
    holder = models.ForeignKey(Character, models.PROTECT, null=True, blank=True, related_name="+")
    # Armour can hinder, so it does not count until its holder has put it on.
    worn = models.BooleanField(default=False)

    objects = ItemQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["chronicle", "number"], name="item_number")]

    def __str__(self) -> str:
        return f"#{self.number} {self.name}"

    def figures(self, rules: Rules) -> dict[str, Gear]:
        return {slug: rules.gear[slug] for slug in self.gear if slug in rules.gear}

    def weapon(self, rules: Rules, attack: str) -> tuple[str, ...]:
        """Its gear for that attack. Empty unless every quality of a weapon allows the attack."""
        wielded = {slug: x for slug, x in self.figures(rules).items() if x.attacks}
        return tuple(wielded) if all(attack in x.attacks for x in wielded.values()) else ()

    def is_readied(self, rules: Rules) -> bool:
        """Whether it is a weapon that she makes ready, in place of any other."""
        return rules.ruleset.rolls_dice and any(x.attacks for x in self.figures(rules).values())

    def protection(self, rules: Rules) -> list[str]:
        return [slug for slug, x in self.figures(rules).items() if not x.attacks]


def in_use(rules: Rules, held: Iterable[Item]) -> list[Item]:
    """What she wears or has ready. Of whole weapons, only the first is ready."""
    worn = [x for x in held if x.worn]
    spare = [x for x in worn if x.is_readied(rules)][1:]
    return [x for x in worn if x not in spare]


class Handover(NightRecord):
    """How an item stood before a deed moved it."""

    deed = models.ForeignKey(Deed, models.PROTECT, related_name="handovers")
    item = models.ForeignKey(Item, models.PROTECT, related_name="handovers")
    giver = models.ForeignKey(Character, models.PROTECT, null=True, blank=True, related_name="+")
    worn = models.BooleanField(default=False)

    objects = WatchedQuerySet.as_manager()
