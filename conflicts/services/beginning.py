"""How an effect begins, and when it is due to end."""

from collections.abc import Collection
from typing import Any

from chronicles.models import Member
from conflicts.models import Condition, Deed, Effect, Piercing
from conflicts.models.effects import EndReason
from conflicts.queries import situation
from conflicts.services import ending
from conflicts.services.ending import DAWNS
from conflicts.services.verdicts import at_work
from rulebook.play import durations
from rulebook.play.durations import Events
from rulebook.play.rivals import compete
from rulebook.play.workings import Working


def _end_if_overtaken(deed: Deed, effect: Effect, when: situation.Timing | None) -> None:
    """One that is recorded late may have been ended by what has happened since."""
    since = effect.began_at
    conditions = Condition.objects.filter(character=effect.target, created_at__gt=since)
    deeds = Deed.objects.filter(chronicle=deed.chronicle_id, created_at__gt=since, undone_at=None)
    begun = conditions.values_list("created_at", "slug")
    dawns = deeds.filter(kind__in=DAWNS).values_list("created_at", flat=True)
    history = [(at, Events(conditions=[slug])) for at, slug in begun]
    history += [(at, Events(dawn_called=True)) for at in dawns]
    if effect.scene and effect.scene.ended_at:
        history.append((effect.scene.ended_at, Events(scene_ended=True)))
    # A late ruling may come after the count on which it was to end.
    is_late = effect.last_count and when and when.is_past
    if is_late and (fight := situation.timing(deed.by, effect.user, effect.scene, since)):
        history.append((since, Events(count=fight.now)))
    ends = [(at, how) for at, events in history if (how := effect.ended_by_events(events))]
    replaced = effect.rivals().filter(began_at__gt=since).values_list("began_at", flat=True)
    ends += [(at, EndReason.REPLACEMENT) for at in replaced]
    if ends and not (effect.ends_at and effect.ends_at <= min(ends)[0]):
        at, how = min(ends)
        ending.end(deed, [effect], how, at)


def _set_end(member: Member, effect: Effect, when: situation.Timing | None) -> None:
    own = None
    if when and effect.duration in durations.BY_TARGETS_TURN:
        own = situation.count_of(member, effect.target, when)
    facts = (when.now if when else None, effect.transformative, bool(effect.scene), own)
    end = durations.ending(effect.duration, effect.began_at, member.chronicle.dawn, *facts)
    effect.ends_on = end.on
    effect.ends_at = end.at
    if when and end.count:
        effect.combat_id = when.combat_id
        effect.count_is_secret = situation.is_secret_from(member, effect.target, when)
        effect.ends_turn = end.count.turn
        effect.ends_count = end.count.count


def begin_effect(
    deed: Deed, marks: Collection[str], when: situation.Timing | None, **fields: Any
) -> Effect:
    """Begins an effect, and ends those that cannot be there with it."""
    effect = Effect(
        chronicle_id=deed.chronicle_id,
        began_by=deed,
        transformative="transformative" in marks,
        obscuring="obscuring" in marks,
        out_of_body="out-of-body" in marks,
        far_sight="far-sight" in marks,
        **fields,
    )
    start = effect.began_at
    _set_end(deed.by, effect, when)
    rivals = list(effect.rivals().running(start))
    renewed = [x for x in rivals if x.power == effect.power and x.user_id == effect.user_id]
    # If the target knew of it, it stays known. Otherwise a secret renewal would seem to end it.
    if not effect.revealed and (told := next((x for x in renewed if x.revealed), None)):
        effect.revealed = True
        effect.anonymous = told.anonymous
        known = told.words if told.words_told is None else told.words_told
        effect.words_told = None if known == effect.words else known
    if (effect.far_sight or effect.out_of_body) and renewed:
        effect.followed_scene_id = renewed[0].followed_scene_id
    effect.save()
    # Only its duration starts over, so whoever saw through it still does.
    Piercing.objects.bulk_create(
        Piercing(chronicle_id=x.chronicle_id, effect=effect, seer_id=x.seer_id, clash_id=x.clash_id)
        for x in Piercing.objects.filter(effect__in=renewed)
    )

    _end_if_overtaken(deed, effect, when)
    for rival in rivals:
        competes = compete(at_work(effect), at_work(rival))
        is_over = any(x.is_over(deed.clashes_as_of) for x in (effect, rival))
        if is_over or effect.transformative or not competes:
            ending.end(deed, [rival], EndReason.REPLACEMENT, start)
        elif not rival.yielded_to_id:
            rival.yielded_to = effect
            rival.save(update_fields=["yielded_to"])
    return effect


def kept(working: Working) -> dict[str, Any]:
    """The fields in which an effect keeps it."""
    return {
        "modifiers": [x.model_dump(exclude_defaults=True) for x in working.modifiers],
        "outcomes": [x.model_dump(exclude_defaults=True) for x in working.outcomes],
    }
