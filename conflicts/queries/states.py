"""How a character stands: in truth, or as far as she knows. Every figure starts from this.

A ruling goes by the truth. Her own screen goes by what she knows, or it would give a secret away.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from uuid import UUID

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Condition, Effect, Fighter
from conflicts.models.items import in_use
from conflicts.queries.loading import load_states
from conflicts.queries.snapshot import Snapshot
from rulebook.character import figures
from rulebook.character.in_force import InForce, in_force
from rulebook.character.state import Source, State
from rulebook.core.dice import size
from rulebook.play.workings import falls_on
from rulebook.rulesets.rules import Rules


def _knows_of(snapshot: Snapshot, effect: Effect, character: Character) -> bool:
    """She is told nothing of a rival's power, nor of an end on a count that she cannot see."""
    if effect.target_id != character.pk:
        return not effect.is_overdue or effect.end_unseen_by_user
    seems_to_run = not effect.is_overdue or effect.end_unseen_by_target
    return effect.revealed and seems_to_run and snapshot.belief_about(effect) is None


def _on(snapshot: Snapshot, character: Character, known: bool) -> list[Effect]:
    hers = [x for x in snapshot.effects if character.pk in (x.user_id, x.target_id)]
    if known:
        return [x for x in hers if _knows_of(snapshot, x, character)]
    return [x for x in hers if x.is_in_force]


def _source(snapshot: Snapshot, rules: Rules, effect: Effect, character: Character) -> Source:
    working = effect.working(rules)
    return Source(
        effect.power,
        effect.name,
        [x for x in working.modifiers if effect.party_id(falls_on(x)) == character.pk],
        [x for x in working.outcomes if effect.party_id(falls_on(x)) == character.pk],
        effect=effect.pk,
        secret=not _knows_of(snapshot, effect, character),
    )


def conditions_in(snapshot: Snapshot, rules: Rules, known: bool) -> list[Condition]:
    """In truth, one ends on its count. She notices no Mesmerized unless she knows of the power."""
    if not known:
        over = {x.pk for x in snapshot.effects if x.is_overdue}
        return [x for x in snapshot.conditions if x.effect_id not in over]
    told = {x.pk for x in snapshot.effects if x.revealed and snapshot.belief_about(x) is None}
    noticed = {None, *told}
    return [
        x for x in snapshot.conditions if x.slug not in rules.unnoticed or x.effect_id in noticed
    ]


def attacks_faced(
    snapshot: Snapshot, character: Character, known: bool, turns: Mapping[UUID, int]
) -> int:
    """In the given turn of each combat."""
    on_her = [x for x in snapshot.attacks if x.target_id == character.pk]
    return sum(x.turn == turns.get(x.combat_id) and not (known and x.anonymous) for x in on_her)


def state_in(snapshot: Snapshot, rules: Rules, character: Character, known: bool = False) -> State:
    effects = _on(snapshot, character, known)
    sources: dict[tuple[str, bool], Source] = {}
    on_herself = {x.power for x in effects if x.user_id == x.target_id}
    for effect in effects:  # a power does not stack, on however many it is used
        if effect.power in on_herself and effect.target_id != character.pk:
            continue
        source = _source(snapshot, rules, effect, character)
        if source.modifiers or source.outcomes:
            sources.setdefault((effect.power, effect.target_id == character.pk), source)
    worn = in_use(rules, snapshot.items_of(character))
    conditions = conditions_in(snapshot, rules, known)
    turns = {x.combat_id: x.now.turn for x in snapshot.orders.values()}
    return State(
        counters=character.trackers,
        conditions={x.slug for x in conditions if x.character_id == character.pk},
        effects=list(sources.values()),
        worn={slug for x in worn for slug in x.figures(rules)},
        transformed=any(x.transformative and x.target_id == character.pk for x in effects),
        attacks_faced=attacks_faced(snapshot, character, known, turns),
    )


def states_of(
    rules: Rules, characters: Collection[Character], known: bool = False, at: datetime | None = None
) -> dict[UUID, State]:
    """The same for a caller that has no snapshot of them."""
    snapshot = load_states([x.pk for x in characters], at)
    return {x.pk: state_in(snapshot, rules, x, known) for x in characters}


def state_of(
    rules: Rules, character: Character, known: bool = False, at: datetime | None = None
) -> State:
    return states_of(rules, [character], known, at)[character.pk]


def force_in(
    snapshot: Snapshot, rules: Rules, character: Character, known: bool = False
) -> InForce:
    return in_force(rules, character.sheet, state_in(snapshot, rules, character, known))


def force_on(
    rules: Rules, character: Character, known: bool = False, at: datetime | None = None
) -> InForce:
    return force_in(load_states([character.pk], at), rules, character, known)


def sees_as_a_player(member: Member) -> bool:
    return not member.runs_scenes


def health_boxes(member: Member, characters: Collection[Character]) -> dict[UUID, int]:
    """As the member may know them."""
    states = states_of(member.rules, characters, sees_as_a_player(member))
    return {x.pk: figures.health_boxes(member.rules, x.sheet, states[x.pk]) for x in characters}


def initiative_modifier(rules: Rules, character: Character, state: State) -> int:
    return size(figures.initiative_modifiers(rules, character.sheet, state))


def fighters_in(combat_id: UUID) -> list[Fighter]:
    found = Fighter.objects.filter(combat=combat_id)
    return list(found.select_related("character").order_by("place"))


def true_counts(
    rules: Rules, fighters: Iterable[Fighter], states: Mapping[UUID, State]
) -> dict[Character, int]:
    """Each one's count, with what is in force on her. The first to act is first."""
    counts = {
        x.character: x.base + initiative_modifier(rules, x.character, states[x.character_id])
        for x in fighters
    }
    return dict(sorted(counts.items(), key=lambda pair: -pair[1]))


def initiatives(rules: Rules, combat_id: UUID) -> dict[Character, int]:
    """The `true_counts` of a combat as it stands."""
    fighters = fighters_in(combat_id)
    return true_counts(rules, fighters, states_of(rules, [x.character for x in fighters]))
