"""Torpor and unconsciousness follow from wounds. Only the second lifts with healing."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from characters.models import Character
from conflicts.models import Condition, Deed, Effect, Payment, TrackerMove
from conflicts.models.effects import EndReason
from conflicts.queries.states import state_of
from conflicts.services import ending
from conflicts.services.deeds import begin_condition, close
from rulebook.character import figures
from rulebook.play.harm import COLLAPSES, UNCONSCIOUS
from rulebook.play.moves import moves_wounds
from rulebook.rulesets.rules import Rules


def _has_room(rules: Rules, character: Character, boxes: int | None = None) -> bool:
    boxes = boxes or figures.health_boxes(rules, character.sheet, state_of(rules, character))
    return bool(character.wounds(rules, boxes).left)


def follow(
    deed: Deed, made: Iterable[TrackerMove], changes: Mapping[Character, Mapping[str, int]]
) -> None:
    rules = deed.by.rules
    healed = []
    for move in made:
        character = move.character
        if move.collapse:
            begin_condition(deed, character, move.collapse, imposed=True)
        elif moves_wounds(rules, changes[character]) and _has_room(
            rules, character, move.move.boxes
        ):
            healed.append(character)
    if healed:
        out = Condition.objects.filter(character__in=healed, slug=UNCONSCIOUS)
        close(deed, out.from_wounds())


def _healing(rules: Rules) -> QuerySet[Payment]:
    kinds = rules.ruleset.damage_kinds
    return Payment.objects.filter(tracker__in=kinds, change__lt=0, deed__undone_at=None)


def lifted_since(rules: Rules, deed: Deed) -> Iterator[Deed | None]:
    """The deeds by which somebody lifted a collapse that this one's wounds had brought."""
    healing = _healing(rules).filter(deed=OuterRef("ended_by"), character=OuterRef("character"))
    brought = Condition.objects.filter(began_by=deed).from_wounds()
    lifted = brought.exclude(Exists(healing), slug=UNCONSCIOUS)
    return (x.ended_by for x in lifted.select_related("ended_by"))


def _felled_by(character: Character, slug: str) -> Deed | None:
    """The first deed whose wounds bring it, since it last ended."""
    ended = character.conditions.filter(slug=slug, ended_by__isnull=False, ended_by__undone_at=None)
    last_end = max(ended.values_list("ended_by__number", flat=True), default=0)
    moves = TrackerMove.objects.filter(character=character, collapse=slug, deed__undone_at=None)
    first = moves.filter(deed__number__gt=last_end).order_by("deed__number").first()
    return first.deed if first else None


def _remove(condition: Condition) -> None:
    forms = Effect.objects.filter(
        ended_by=condition.began_by_id, target=condition.character_id, ended_how=EndReason.CONDITION
    )
    condition.delete()
    ending.resume(forms)


def _wake(rules: Rules, condition: Condition) -> None:
    """A later deed has healed her, or else the track was never full."""
    since = _healing(rules).filter(deed__number__gt=condition.began_by.number)
    if healing := since.filter(character=condition.character_id).order_by("deed__number").last():
        close(healing.deed, Condition.objects.filter(pk=condition.pk))
    else:
        _remove(condition)


def _settle(rules: Rules, character: Character, slug: str) -> None:
    held = character.conditions.current().filter(slug=slug)
    brought = held.from_wounds().first()
    if slug == UNCONSCIOUS and _has_room(rules, character):
        if brought:
            _wake(rules, brought)
    elif felled_by := _felled_by(character, slug):
        if character.is_active and not held.exists():
            begin_condition(felled_by, character, slug, imposed=True)
    elif brought and brought.began_by.keeps_moves:
        _remove(brought)
        # One from a wound that was told late had given way to it, and now goes on instead.
        earlier = character.conditions.filter(slug=slug, ended_by=brought.began_by_id)
        if earlier.update(ended_by=None, ended_at=None):
            _settle(rules, character, slug)


def settle(rules: Rules, characters: Collection[UUID]) -> None:
    """After an undo, gives these characters the collapses that their wounds now bring."""
    fallen = Condition.objects.current().filter(character__in=characters, slug__in=COLLAPSES)
    felling = TrackerMove.objects.filter(character__in=characters, collapse__in=COLLAPSES)
    doubtful = {
        *fallen.values_list("character", "slug"),
        *felling.values_list("character", "collapse"),
    }
    found = Character.objects.in_bulk({pk for pk, _slug in doubtful})
    for pk, slug in doubtful:
        _settle(rules, found[pk], slug)
