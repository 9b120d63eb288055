"""The ticks of a request or a proposal: those that it came with, and those its target may add."""

from collections.abc import Collection, Iterable

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Activation, Aim
from rulebook.character import state as states
from rulebook.character.in_force import Tick, tick_slug
from rulebook.character.state import State
from rulebook.core.words import title
from rulebook.play import workings
from rulebook.play.using import Target
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules


def labels(rules: Rules, character: Character, slugs: Collection[str]) -> list[str]:
    """The words of what she ticked, which may since have left the catalogue."""
    if not slugs:
        return []
    listed = (*rules.powers.values(), *rules.conditions.values(), *rules.gear.values())
    sources = [*map(states.source_of, listed), *states.of_sheet(rules, character.sheet)]
    known = {
        tick_slug(label): translated(label)
        for source in sources
        for x in (*source.modifiers, *source.outcomes)
        for label in filter(None, (x.tick, x.unless_tick, x.choice, x.option))
    }
    return [known.get(slug) or title(slug) for slug in slugs]


def sole_target(member: Member, aims: Iterable[Aim]) -> Character | None:
    """If it is the member's. A tick counts for every target, so one of several may give none."""
    targets = [aim.target for aim in aims]
    return targets[0] if len(targets) == 1 and targets[0].is_played_by(member) else None


def against_a_power(rules: Rules, use: Activation, target: Character, known: State) -> list[Tick]:
    """What its target's player may add as she agrees."""
    if not (power := rules.powers.get(use.power)) or target.pk == use.character_id:
        return []
    return workings.targets_ticks(rules, power, Target(target.name, target.sheet, state=known))
