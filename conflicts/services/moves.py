"""Moving trackers for a deed, and making the later moves again when it is undone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Q

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Activation, Deed, Payment, TrackerMove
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


def _write_lines(rules: Rules, deeds: Sequence[Deed]) -> None:
    """Each line says what its deed has really changed."""
    moves = defaultdict(list)
    for made in TrackerMove.objects.filter(deed__in=deeds).select_related("character"):
        moves[made.deed_id].append(made)
    payments = defaultdict(list)
    for payment in Payment.objects.filter(deed__in=deeds):
        payments[payment.deed_id].append(payment)
    for deed in deeds:
        text = deed_text(rules, deed.what, moves[deed.pk], payments[deed.pk])
        if text != deed.text:
            deed.text = text
            deed.save(update_fields=["text"])


def add_to_line(deed: Deed, character: Character, changes: Sequence[str]) -> None:
    """What the deed has done to her that no tracker shows."""
    if changes:
        deed.what += f" · {character}: {', '.join(changes)}"
        deed.save(update_fields=["what"])
        # Its trackers no longer come straight after the name that it begins with.
        TrackerMove.objects.filter(deed=deed, named=False).update(named=True)
        _write_lines(deed.by.rules, [deed])


def _with_boxes(rules: Rules, moves: Mapping[Character, Move]) -> dict[Character, Move]:
    """A move of her wounds keeps the Health that she truly had."""
    wounded = [x for x, move in moves.items() if move.needs_boxes(rules) and not move.boxes]
    states = states_of(rules, wounded)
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
    for character, move in _with_boxes(rules, moves).items():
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
    TrackerMove.objects.bulk_create(made)
    Payment.objects.bulk_create(payments)
    _write_lines(rules, [deed])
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
    """The trackers that a deed changed, and the later moves, had it never happened."""

    stored: dict[Character, dict[str, int]] = field(default_factory=dict)
    results: dict[TrackerMove, rule.Moved] = field(default_factory=dict)
    resting: list[Deed] = field(default_factory=list)  # the deeds that could not have been done


def _before(rules: Rules, character: Character, since: Iterable[Payment]) -> dict[str, int]:
    """Payments are what really changed, so taking all of them back meets no limit."""
    back = Counter[str]()
    for payment in since:
        back[payment.tracker] -= payment.change
    return moved(rules, character.sheet, character.trackers, back)


def replay_without(rules: Rules, deed: Deed) -> Replay:
    """It writes nothing."""
    changed = deed.payments.values("character")
    characters = Character.objects.filter(pk__in=changed).in_bulk()
    later = Deed.objects.after(deed)
    since = defaultdict[UUID, list[Payment]](list)
    deeds = Deed.objects.filter(Q(pk=deed.pk) | Q(pk__in=later))
    for payment in Payment.objects.filter(deed__in=deeds, character__in=changed):
        since[payment.character_id].append(payment)

    replay = Replay({x: _before(rules, x, since[x.pk]) for x in characters.values()})
    moves = TrackerMove.objects.filter(deed__in=later, character__in=changed)
    in_order = moves.select_related("deed").order_by("deed__number", "created_at")
    for made in in_order:
        character = made.character = characters[made.character_id]
        result = rule.make(rules, character.sheet, replay.stored[character], made.move)
        replay.stored[character] = result.stored
        replay.results[made] = result

    # A deed may move one character several times, and its payments are not told apart.
    was = defaultdict[tuple[UUID, UUID], Counter[str]](Counter)
    for payment in (x for hers in since.values() for x in hers):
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
    replay = replay_without(member.rules, deed)
    for character, stored in replay.stored.items():
        character.trackers = stored
        character.save(update_fields=["trackers"])

    later = list({made.deed for made in replay.results})
    Payment.objects.filter(deed__in=later, character__in=deed.payments.values("character")).delete()
    payments = []
    for made, result in replay.results.items():
        payments += _payments(made, result.changes)
        if made.collapse != result.collapse:
            made.collapse = result.collapse
            made.save(update_fields=["collapse"])
    Payment.objects.bulk_create(payments)
    _write_lines(member.rules, later)

    paid: dict[tuple[UUID | None, UUID], dict[str, int]] = {
        (x.deed_id, x.character_id): result.changes
        for x, result in replay.results.items()
        if x.move.is_cost
    }
    for use in Activation.objects.filter(deed__in=later):
        if (changes := paid.get((use.deed_id, use.character_id), use.paid)) != use.paid:
            use.paid = changes
            use.save(update_fields=["paid"])
