"""Moving trackers for a deed, and making the later moves again when it is undone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db.models import Q

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Activation, Deed, Payment, TrackerMove
from conflicts.models.deeds import DeedQuerySet
from conflicts.queries.states import states_of
from conflicts.queries.wording import deed_text
from conflicts.services import collapses
from rulebook.character import figures
from rulebook.character.trackers import moved
from rulebook.play import moves as rule
from rulebook.play.moves import Move
from rulebook.rulesets.rules import Rules


def _payments(made: TrackerMove, changes: Mapping[str, int]) -> list[Payment]:
    owned = {"chronicle_id": made.chronicle_id, "deed": made.deed, "character": made.character}
    return [Payment(**owned, tracker=slug, change=change) for slug, change in changes.items()]


def _write_line(
    rules: Rules, deed: Deed, moves: Collection[TrackerMove], payments: Collection[Payment]
) -> None:
    """It says what the deed has really changed."""
    text = deed_text(rules, deed.what, moves, payments)
    if text != deed.text:
        deed.text = text
        deed.save(update_fields=["text"])


def _write_lines(rules: Rules, deeds: Sequence[Deed]) -> None:
    moves = defaultdict(list)
    for made in TrackerMove.objects.filter(deed__in=deeds).select_related("character"):
        moves[made.deed_id].append(made)
    payments = defaultdict(list)
    for payment in Payment.objects.filter(deed__in=deeds):
        payments[payment.deed_id].append(payment)
    for deed in deeds:
        _write_line(rules, deed, moves[deed.pk], payments[deed.pk])


def add_to_line(deed: Deed, character: Character, changes: Sequence[str]) -> None:
    """What the deed has done to her that no tracker shows."""
    if changes:
        had_moves = TrackerMove.objects.filter(deed=deed).exists()
        deed.what += f" · {character}: {', '.join(changes)}"
        deed.text = deed.what
        deed.save(update_fields=["what", "text"])
        if had_moves:
            # Its trackers no longer come straight after the name that it begins with.
            TrackerMove.objects.filter(deed=deed, named=False).update(named=True)
            _write_lines(deed.by.rules, [deed])


def _with_boxes(
    rules: Rules, moves: Mapping[Character, Move], at: datetime | None
) -> dict[Character, Move]:
    """A move of her wounds keeps the Health that she truly had."""
    wounded = [x for x, move in moves.items() if move.needs_boxes(rules) and not move.boxes]
    states = states_of(rules, wounded, at=at)
    found = dict(moves)
    for x in wounded:
        boxes = figures.health_boxes(rules, x.sheet, states[x.pk])
        found[x] = moves[x].model_copy(update={"boxes": boxes})
    return found


def move_trackers(
    deed: Deed, moves: Mapping[Character, Move], named: bool = True
) -> dict[Character, dict[str, int]]:
    """Says how far each counter went. Without `named`, the deed's line says whose they are."""
    rules = deed.by.rules
    found = Character.objects.filter(pk__in=[x.pk for x in moves])
    stored = dict(found.values_list("pk", "trackers"))
    changes = {}
    made = []
    payments = []
    for character, move in _with_boxes(rules, moves, deed.as_of).items():
        result = rule.make(rules, character.sheet, stored[character.pk], move)
        changes[character] = result.changes
        character.trackers = result.stored
        if result.changes:
            character.save(update_fields=["trackers"])
        row = TrackerMove(
            chronicle_id=deed.chronicle_id,
            deed=deed,
            character=character,
            intent=move.model_dump(exclude_defaults=True),
            named=named,
            collapse=result.collapse if character.is_active else "",
        )
        made.append(row)
        payments += _payments(row, result.changes)
    had_moves = TrackerMove.objects.filter(deed=deed).exists()
    TrackerMove.objects.bulk_create(made)
    Payment.objects.bulk_create(payments)
    if had_moves:
        _write_lines(rules, [deed])
    else:
        _write_line(rules, deed, made, payments)
    collapses.follow(deed, made, changes)
    return changes


def pay(deed: Deed, character: Character, cost: Mapping[str, int]) -> dict[str, int]:
    """A creature pays nothing from a tracker that it lacks."""
    held = character.counters(deed.by.rules)
    steps = {slug: step for slug, step in cost.items() if step and slug in held}
    if not steps:
        return {}
    return move_trackers(deed, {character: Move(steps=steps, is_cost=True)})[character]


@dataclass
class Replay:
    """Some characters' trackers, and what comes of their later moves when those are made again."""

    stored: dict[Character, dict[str, int]] = field(default_factory=dict)
    results: dict[TrackerMove, rule.Moved] = field(default_factory=dict)
    resting: list[Deed] = field(default_factory=list)  # the deeds that could not have been done


def wound_back(
    rules: Rules, characters: Collection[Character], deeds: DeedQuerySet
) -> dict[Character, dict[str, int]]:
    """Their trackers before these deeds. Payments are what really changed, so no limit is met."""
    back = defaultdict[UUID, Counter[str]](Counter)
    for payment in Payment.objects.filter(deed__in=deeds, character__in=characters):
        back[payment.character_id][payment.tracker] -= payment.change
    return {x: moved(rules, x.sheet, x.trackers, back[x.pk]) for x in characters}


def replayed(rules: Rules, stored: dict[Character, dict[str, int]], later: DeedQuerySet) -> Replay:
    """Makes the moves of these deeds again, from these trackers. It writes nothing."""
    found = Replay(stored)
    characters = {x.pk: x for x in stored}
    moves = TrackerMove.objects.filter(deed__in=later, character__in=characters)
    for made in moves.select_related("deed").order_by("deed__number", "created_at"):
        character = made.character = characters[made.character_id]
        result = rule.make(rules, character.sheet, found.stored[character], made.move)
        found.stored[character] = result.stored
        found.results[made] = result
    return found


def _replay_after(rules: Rules, deed: Deed) -> Replay:
    characters = list(Character.objects.filter(pk__in=deed.payments.values("character")))
    later = Deed.objects.after(deed)
    with_it = Deed.objects.filter(Q(pk=deed.pk) | Q(pk__in=later))
    return replayed(rules, wound_back(rules, characters, with_it), later)


def replay_without(rules: Rules, deed: Deed) -> Replay:
    """As if it had never happened. It writes nothing."""
    replay = _replay_after(rules, deed)
    paid = Payment.objects.filter(deed__in=Deed.objects.after(deed), character__in=replay.stored)

    # A deed may move one character several times, and its payments are not told apart.
    was = defaultdict[tuple[UUID, UUID], Counter[str]](Counter)
    for payment in paid:
        was[payment.deed_id, payment.character_id].update({payment.tracker: payment.change})
    now = defaultdict[tuple[UUID, UUID], Counter[str]](Counter)
    for made, result in replay.results.items():
        now[made.deed_id, made.character_id].update(result.changes)
    for made in replay.results:
        key = (made.deed_id, made.character_id)
        if not rule.still_stands(rules, made.move, was[key], now[key]):
            replay.resting.append(made.deed)
    return replay


def take_back(member: Member, deed: Deed) -> None:
    keep(member.rules, _replay_after(member.rules, deed))


def keep(rules: Rules, replay: Replay) -> None:
    """Stores the trackers, and what each later deed has now really changed."""
    for character, stored in replay.stored.items():
        character.trackers = stored
        character.save(update_fields=["trackers"])

    later = list({made.deed for made in replay.results})
    Payment.objects.filter(deed__in=later, character__in=replay.stored).delete()
    payments = []
    for made, result in replay.results.items():
        payments += _payments(made, result.changes)
        if made.collapse != result.collapse:
            made.collapse = result.collapse
            made.save(update_fields=["collapse"])
    Payment.objects.bulk_create(payments)
    _write_lines(rules, later)

    paid: dict[tuple[UUID | None, UUID], dict[str, int]] = {
        (x.deed_id, x.character_id): result.changes
        for x, result in replay.results.items()
        if x.move.is_cost
    }
    for use in Activation.objects.filter(deed__in=later):
        if (changes := paid.get((use.deed_id, use.character_id), use.paid)) != use.paid:
            use.paid = changes
            use.save(update_fields=["paid"])
