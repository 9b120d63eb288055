"""How effects stop, and how they start again when that was a mistake."""

from collections.abc import Iterable
from datetime import datetime

from django.utils import timezone

from conflicts.models import Condition, Deed, Effect
from conflicts.services.deeds import stir
from rulebook.bodies import ENDS_A_FORM

DAWNS = (Deed.Kind.DAWN, Deed.Kind.NIGHTS_END)


def tell(deed: Deed, effects: Iterable[Effect]) -> None:
    if effects := list(effects):
        parties = {pk for effect in effects for pk in (effect.user_id, effect.target_id)}
        stir(deed.by, parties, around=any(effect.hides for effect in effects))


def end(deed: Deed, effects: Iterable[Effect], how: str, at: datetime | None = None) -> None:
    effects = list(effects)
    for effect in effects:
        # One that a later deed has ended already stays that deed's to undo.
        effect.ended_by_id = effect.ended_by_id or deed.pk
        effect.ended_at, effect.ended_how = at or timezone.now(), how
        effect.save(update_fields=["ended_by", "ended_at", "ended_how"])
    tell(deed, effects)


def is_succeeded(effect: Effect, deed: Deed) -> bool:
    """Whether the same power, or another form, has come to the target since that deed."""
    return effect.rivals().filter(began_by__number__gt=deed.number).exists()


def _would_have_ended(effect: Effect, deed: Deed) -> bool:
    if effect.ends_on == "scene" and effect.scene and effect.scene.ended_at:
        return True
    combat, last = effect.combat, effect.last_count
    if combat and last and (combat.ended_at or combat.now.has_reached(last)):
        return True
    later = Deed.objects.filter(chronicle=deed.chronicle_id, number__gt=deed.number, undone_at=None)
    felled = Condition.objects.filter(character=effect.target_id, slug__in=ENDS_A_FORM)
    if effect.transformative and felled.filter(began_by__in=later).exists():
        return True
    return effect.ends_with_the_night and later.filter(kind__in=DAWNS).exists()


def resume(effects: Iterable[Effect]) -> None:
    """Takes back their ending, unless something else would have ended them since."""
    for effect in effects:
        deed = effect.ended_by
        if deed and not is_succeeded(effect, deed) and not _would_have_ended(effect, deed):
            effect.ended_by, effect.ended_at, effect.ended_how = None, None, ""
            effect.save(update_fields=["ended_by", "ended_at", "ended_how"])
