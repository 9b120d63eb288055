"""Why a deed cannot be undone: something later would make no sense without it."""

from collections.abc import Iterator, Sequence

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from characters.models import Character, Entry
from characters.queries.ledger import balance
from conflicts.models import (
    Activation,
    Aim,
    Challenge,
    Clash,
    Combat,
    Condition,
    Deed,
    Effect,
    Handover,
    Scene,
    StatusChange,
    TrackerMove,
)
from conflicts.services import collapses
from conflicts.services.moves import replay_without
from disciplines.models import Drink
from disciplines.models.learning import DrinkQuerySet
from disciplines.services import returning
from rulebook.character.sheet import faults
from rulebook.learning.legality import breaches
from rulebook.play.defending import DODGING
from rulebook.play.pools import SURGE
from rulebook.rulesets.rules import Rules

LIVE_CLASHES = (Clash.Status.WAITING, Clash.Status.DECIDED)


def _resting_on_powers(deed: Deed, effects: Sequence[Effect]) -> Iterator[Deed | None]:
    called = Clash.objects.filter(began_by=deed, status=Clash.Status.DECIDED)
    yield from (x.ended_by for x in called)
    clashes = Clash.objects.filter(contestants__effect__began_by=deed, status__in=LIVE_CLASHES)
    yield from (x.ended_by or x.began_by for x in clashes)
    aims = Aim.objects.filter(attention__began_by=deed, activation__status=Activation.Status.DONE)
    yield from (aim.activation.deed for aim in aims)
    judged = Effect.objects.filter(contestants__clash__ended_by=deed)
    for effect in (*effects, *judged):
        yield from (rival.began_by for rival in effect.rivals().select_related("began_by"))


def _resting_on_endings(deed: Deed) -> Iterator[Deed | None]:
    scenes = Combat.objects.filter(ended_by=deed).values("scene")
    yield from (x.began_by for x in Combat.objects.filter(scene__in=scenes))
    yield from (x.ended_by for x in Scene.objects.filter(pk__in=scenes))
    yield from (x.scene.ended_by for x in Clash.objects.filter(ended_by=deed) if x.scene)
    if deed.kind == Deed.Kind.NIGHTS_END:  # it closed every scene, so this is the next night's
        yield Deed.objects.after(deed).exclude(scene=None).last()
    changes = StatusChange.objects.filter(character__in=deed.status_changes.values("character"))
    yield from (x.deed for x in changes.filter(deed__undone_at=None).select_related("deed"))


def _unrepeatable(deed: Deed) -> Iterator[Deed]:
    """An older release's later deeds cannot be made again, so they are undone first.

    One that a limit cut to nothing has no payment, and only its line says whom it was about.
    """
    older = Deed.objects.after(deed).filter(what="", kind=Deed.Kind.ACT)
    for character in Character.objects.filter(pk__in=deed.payments.values("character")):
        yield from older.filter(Q(payments__character=character) | Q(text__contains=character.name))


def _resting_on_trackers(rules: Rules, deed: Deed) -> Iterator[Deed | None]:
    if not deed.keeps_moves:
        yield from _unrepeatable(deed)
    yield from replay_without(rules, deed).resting
    yield from collapses.lifted_since(rules, deed)
    surges = Condition.objects.filter(began_by=deed, slug=SURGE)
    yield from (x.ended_by for x in surges.select_related("ended_by"))


def _resting_on_figures(
    rules: Rules, deed: Deed, effects: Sequence[Effect]
) -> Iterator[Deed | None]:
    """What its effects have done since, and wounds that met the Health which they gave."""
    begun = [x for x in effects if x.began_by_id == deed.pk]
    yield from (x.began_by for x in Condition.objects.filter(effect__in=begun))
    later = TrackerMove.objects.filter(deed__in=Deed.objects.after(deed)).select_related("deed")
    for effect in effects:
        working = effect.working(rules)
        sturdier = [effect.party_id(x.on) for x in working.modifiers if x.changes == "health"]
        yield from (x.deed for x in later.filter(character__in=sturdier, intent__has_key="boxes"))
        if effect in begun:
            worn_down = [effect.party_id(x.on) for x in working.outcomes if x.at == "turn"]
            fallen = later.filter(character__in=worn_down, deed__kind=Deed.Kind.COUNT)
            yield from (x.deed for x in fallen)


def _resting_on_a_dodge(deed: Deed, effects: Sequence[Effect]) -> Iterator[Deed | None]:
    begun = [x for x in effects if x.began_by_id == deed.pk]
    for dodge in (x for x in begun if x.power == DODGING and x.last_count):
        dodged = Challenge.objects.filter(
            combat=dodge.combat_id, target=dodge.target_id, dodged=True
        )
        that_turn = dodged.filter(turn__lt=dodge.ends_turn, status=Challenge.Status.DONE)
        yield from (x.deed for x in that_turn.select_related("deed"))


def _resting_on_items(deed: Deed) -> Iterator[Deed | None]:
    for handover in deed.handovers.all():
        for model in (Handover, Challenge):
            later = model.objects.filter(item=handover.item_id, deed__in=Deed.objects.after(deed))
            yield from (x.deed for x in later.select_related("deed"))


def _resting_on(rules: Rules, deed: Deed) -> Iterator[Deed | None]:
    if not Deed.objects.filter(chronicle=deed.chronicle_id, number__gt=deed.number).exists():
        return  # nothing rests on the last deed, which is the one that is usually undone
    effects = list(Effect.objects.filter(Q(began_by=deed) | Q(ended_by=deed)))
    yield from _resting_on_powers(deed, effects)
    yield from _resting_on_endings(deed)
    yield from _resting_on_trackers(rules, deed)
    yield from _resting_on_figures(rules, deed, effects)
    yield from _resting_on_a_dodge(deed, effects)
    yield from _resting_on_items(deed)


def entries_of(deed: Deed) -> QuerySet[Entry]:
    """The Humanity that it cost, or the Beat that it gave."""
    since = Entry.objects.filter(chronicle=deed.chronicle_id, effective_at__gte=deed.created_at)
    return since.unreversed().filter(facts__deed=deed.serial)


def drinks_of(deed: Deed) -> DrinkQuerySet:
    """The drink whose Rouse check it was, unless that has been struck out since."""
    return Drink.objects.confirmed().filter(chronicle=deed.chronicle_id, deed_number=deed.serial)


def is_reversed_by_undo(entry: Entry) -> bool:
    """A rewrite has replaced the dots that came before it."""
    return bool(entry.xp) or entry.character.entries.since_rewrite().filter(pk=entry.pk).exists()


def _sheet_obstacles(rules: Rules, deed: Deed) -> Iterator[str]:
    for entry in filter(is_reversed_by_undo, entries_of(deed)):
        if entry.xp > max(balance(entry.character).available, 0):
            yield _("That Beat has been spent. Take it back in the XP log.")
        now = entry.character.sheet
        after = now.after(now.undoing(entry.changes))
        known = breaches(rules, now)
        for key, fault in (*faults(rules, after), *breaches(rules, after).items()):
            if key not in known:
                message = _("The sheet has changed since, and would break a rule: %(fault)s")
                yield message % {"fault": fault}


def obstacle(rules: Rules, deed: Deed) -> str:
    """Why it cannot be undone, if it cannot. This may name a secret."""
    if deed.sealed:
        return _("The night has ended since. Undo that first.")
    if not deed.is_undoable:
        return _("There is nothing to undo in that.")
    for later in _resting_on(rules, deed):
        if later and later.number > deed.number:
            return _("Something later depends on that: “%(what)s”.") % {"what": later.text}
    if drinks_of(deed).exclude(pk__in=drinks_of(deed).unused()).exists():
        return _("A dot uses that drink. Reject or undo that first.")
    for change in deed.status_changes.select_related("character"):
        if reason := returning.obstacle(rules, change.character, change.ended_downtime):
            return reason
    return next(_sheet_obstacles(rules, deed), "")
