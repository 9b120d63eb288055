"""The gaps in a sheet that is in play, and what a player has sent for them."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries import story
from chronicles.models import Member
from chronicles.queries.settings import KIND_NAMES
from disciplines.models import GapRequest
from rulebook.character.sheet import kind_of, slug_of, trait_name
from rulebook.core.refusals import Flag, Refusal
from rulebook.learning import creation, gaps
from rulebook.learning.checks import check_not_own
from rulebook.rulesets.rules import Rules


def may_have_gaps(character: Character) -> bool:
    """A visitor's sheet is her own club's."""
    return character.is_active and not character.visitor


def has_gaps(rules: Rules, character: Character) -> bool:
    if not may_have_gaps(character):
        return False
    sheet = character.sheet
    lacking = set(creation.lacking(rules, sheet, story.by_part(character)))
    begun = story.STORY_NAMES.keys() - untold(rules, character)  # which only staff can add to
    return any(
        (lacking - begun, gaps.empty_dots(rules, sheet), gaps.open_specialties(rules, sheet))
    )


def is_moving_in(rules: Rules, character: Character) -> bool:
    """Home asks for powers and, of a newly imported sheet, choices. Her story can wait."""
    sheet = character.sheet
    lacking = set(creation.lacking(rules, sheet, {})) - story.STORY_NAMES.keys()
    is_due = (character.provisional and lacking) or gaps.empty_dots(rules, sheet)
    return may_have_gaps(character) and bool(is_due)


def untold(rules: Rules, character: Character) -> list[str]:
    """The parts of her story that are empty."""
    return [part for part in rules.ruleset.story if not getattr(character, part)]


@dataclass
class GapCase:
    """A request as it stands today, against the sheet as that is today."""

    member: Member
    request: GapRequest

    @property
    def character(self) -> Character:
        return self.request.character

    @cached_property
    def filled(self) -> gaps.Filled:
        return gaps.fill_gaps(self.member.rules, self.character.sheet, self.request.traits)

    @cached_property
    def told(self) -> story.Story:
        """It never replaces what has been written since."""
        empty = untold(self.member.rules, self.character)
        return {part: self.request.story[part] for part in empty if self.request.story.get(part)}

    @cached_property
    def flags(self) -> list[Flag]:
        return gaps.flags_of(self.member.rules, self.filled)

    @property
    def own(self) -> list[Refusal]:
        return list(check_not_own(self.character.is_played_by(self.member)))

    @property
    def obstacles(self) -> list[Refusal]:
        return [*self.filled.refusals, *self.own]

    @cached_property
    def lines(self) -> list[str]:
        """“Dominate: Compel, Mesmerize”, “Sect: Anarch”."""
        rules = self.member.rules
        headings = {**KIND_NAMES, **story.CHOICE_NAMES, "generation": _("Generation")}
        found: dict[str, list[str]] = {}
        for trait in (*self.filled.purchases, *self.filled.choices):
            name = self.request.names.get(trait) or trait_name(rules, trait)
            if trait == "generation":
                name = str(self.filled.choices[trait])
            if kind_of(trait) == "power":
                heading = trait_name(rules, f"discipline:{rules.powers[slug_of(trait)].discipline}")
            else:
                heading = str(headings[kind_of(trait)])
            found.setdefault(heading, []).append(name)
        lines = [f"{heading}: {', '.join(names)}" for heading, names in found.items()]
        for part, told in self.told.items():
            lines.append(f"{story.STORY_NAMES[part]}: {'; '.join(story.as_lines(told))}")
        return lines

    @property
    def summary(self) -> list[str]:
        return [*self.lines, *(x.message for x in (*self.filled.refusals, *self.flags))]


def waiting_gaps(member: Member) -> QuerySet[GapRequest]:
    found = GapRequest.objects.visible_to(member).waiting()
    return found.select_related("character__player__user").order_by("character__folded_name", "id")
