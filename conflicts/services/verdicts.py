"""What a clash's outcome does to the effects in it."""

from collections.abc import Sequence
from datetime import datetime
from itertools import zip_longest

from django.db.models import QuerySet

from conflicts.models import Clash, Contestant, Deed, Effect, Piercing
from conflicts.models.effects import EndReason
from conflicts.services import ending
from conflicts.services.deeds import close
from rulebook.play import rivals
from rulebook.play.natures import losers_fate, natures_of


def at_work(effect: Effect) -> rivals.PowerAtWork:
    return rivals.PowerAtWork(
        user=effect.user_id,
        target=effect.target_id,
        natures=tuple(effect.natures),
        id=effect.pk,
        suspended=effect.yielded_to_id is not None,
    )


def link_effects(contestants: Sequence[Contestant], at: datetime | None = None) -> None:
    """Where only a power was named, finds the running effect that the verdict is about."""
    users = [x.character_id for x in contestants]
    powers = {x.character_id: x.power for x in contestants}
    running = Effect.objects.running(at).filter(user__in=users, power__in=powers.values())
    found = {at_work(x): x for x in running if powers[x.user_id] == x.power}
    for contestant in contestants:
        own = [x for x in found if x.user == contestant.character_id]
        if not contestant.effect and (at_stake := rivals.effect_at_stake(own, list(found))):
            contestant.effect = found[at_stake]


def apply(deed: Deed, winner: Contestant, losers: Sequence[Contestant]) -> None:
    own = winner.effect
    rules = deed.by.rules
    # A winner who only named a power has used it on the victim of the effect that it met.
    named = rules.powers.get(winner.power)
    natures = own.natures if own else natures_of(rules, named) if named else []
    known = natures if natures or named else None
    for effect in (x.effect for x in losers if x.effect and not x.effect.is_over(deed.as_of)):
        on_one_victim = not own or rivals.are_rivals(at_work(own), at_work(effect))
        fate = losers_fate(known, effect.natures, on_one_victim)
        if fate == "ends":
            ending.end(deed, [effect], EndReason.CLASH)
        elif fate == "pierced":
            Piercing.objects.create(
                chronicle_id=deed.chronicle_id,
                effect=effect,
                seer=winner.character,
                clash=winner.clash,
            )
    if own and own.yielded_to_id and not own.is_over(deed.as_of):
        later = own.rivals().filter(began_at__gte=own.began_at)
        # It won, so the later effect that had suspended it never took hold.
        if not later.running(deed.as_of).exists():
            later.update(yielded_to=own)
            Effect.objects.filter(pk=own.pk).update(yielded_to=None)
    _replace_yielded(deed, Effect.objects.filter(contestants__clash=winner.clash))


def _replace_yielded(deed: Deed, effects: QuerySet[Effect]) -> None:
    yielded = Effect.objects.running(deed.as_of).filter(pk__in=effects, yielded_to__isnull=False)
    ending.end(deed, yielded, EndReason.REPLACEMENT)


def dismiss(deed: Deed, clashes: QuerySet[Clash]) -> None:
    """With no clash, the later use of a power simply replaces the earlier."""
    contestants = Contestant.objects.filter(clash__in=clashes)
    _replace_yielded(deed, Effect.objects.filter(pk__in=contestants.values("effect")))
    close(deed, clashes, status=Clash.Status.DISMISSED)


def undo_verdict(clash: Clash) -> None:
    """Restores the effects to before the verdict, when each was suspended by the next."""
    clash.piercings.all().delete()
    effects = Effect.objects.filter(contestants__clash=clash)
    effects = effects.order_by("began_at", "began_by__number")
    for power, target in set(effects.values_list("power", "target")):
        alike = list(effects.filter(power=power, target=target))
        if len(alike) > 1:
            for effect, following in zip_longest(alike, alike[1:]):
                Effect.objects.filter(pk=effect.pk).update(yielded_to=following)
