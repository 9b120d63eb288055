"""How effects stop, and how they start again when that was a mistake."""

from collections.abc import Iterable
from datetime import datetime

from django.utils import timezone

from chronicles.models.watched import note_keys
from conflicts.models import Condition, Deed, Effect
from rulebook.play.durations import Events

DAWNS = (Deed.Kind.DAWN, Deed.Kind.NIGHTS_END)


def end(deed: Deed, effects: Iterable[Effect], how: str, at: datetime | None = None) -> None:
    for effect in effects:
        # One that a later deed has ended already stays that deed's to undo.
        effect.ended_by_id = effect.ended_by_id or deed.pk
        effect.ended_at = at or deed.as_of or timezone.now()
        effect.ended_how = how
        effect.save(update_fields=["ended_by", "ended_at", "ended_how"])


def end_due(deed: Deed, effects: Iterable[Effect], events: Events) -> None:
    """Those of the effects that the rules end after these events."""
    for effect in effects:
        if how := effect.ended_by_events(events):
            end(deed, [effect], how)


def is_superseded(effect: Effect, deed: Deed) -> bool:
    """Whether the same power, or another form, has come to the target since that deed."""
    return effect.rivals().filter(began_by__number__gt=deed.number).exists()


def _events_since(deed: Deed, effect: Effect) -> Events:
    later = Deed.objects.after(deed)
    conditions = Condition.objects.filter(character=effect.target_id, began_by__in=later)
    return Events(
        dawn_called=later.filter(kind__in=DAWNS).exists(),
        scene_ended=bool(effect.scene and effect.scene.ended_at),
        combat_ended=bool(effect.combat and effect.combat.ended_at),
        count=effect.combat.now if effect.combat else None,
        conditions=[x.slug for x in conditions],
    )


def resume(effects: Iterable[Effect]) -> None:
    """Takes back their ending, unless something else would have ended them since."""
    for effect in effects:
        deed = effect.ended_by
        if not deed or is_superseded(effect, deed):
            continue
        if not effect.ended_by_events(_events_since(deed, effect)):
            effect.ended_by = None
            effect.ended_at = None
            effect.ended_how = ""
            effect.end_unseen_by_user = effect.end_unseen_by_target = False
            effect.save()
            note_keys(effect.chronicle_id, effect.piercings.values_list("seer", flat=True))
