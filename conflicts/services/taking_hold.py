"""What a power leaves on its user and its targets: effects, outcomes and attention."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from characters.models import Character
from conflicts.models import Activation, Aim, Deed, Effect
from conflicts.queries.lineup import Side
from conflicts.queries.situation import Timing, moves_trackers
from conflicts.services.attention import direct_attention
from conflicts.services.beginning import begin_effect, kept
from conflicts.services.consequences import befall
from conflicts.services.moves import pay
from conflicts.services.noticing import notice, notice_effect
from rulebook.character.state import Source
from rulebook.play import durations, focus, rolls
from rulebook.play.natures import natures_of
from rulebook.play.workings import Share, Working


def _leave_effect(
    deed: Deed, use: Activation, target: Character, working: Working, when: Timing | None
) -> Effect | None:
    rules = deed.by.rules
    user = use.character
    power = rules.powers[use.power]
    natures = natures_of(rules, power)
    successes = use.rolls[0].successes if use.rolls else None
    duration = durations.settle(durations.of(rules, power), user.sheet, successes)
    if not durations.lingers(duration):
        notice(deed, use.scene, Side(user, power.slug), natures, target)
        return None
    effect = begin_effect(
        deed,
        power.marks,
        when,
        activation=use,
        power=power.slug,
        name=power.name,
        user=user,
        target=target,
        duration=duration,
        natures=natures,
        scene=use.scene,
        began_at=use.at,
        body_location=use.choices.get("body_location", ""),
        words=use.choices.get("words", ""),
        revealed=use.openly or target == user,
        anonymous=use.anonymous,
        **kept(working),
    )
    notice_effect(deed, use.scene, effect)
    return effect


def _take_hold(
    deed: Deed, use: Activation, target: Character, share: Share, when: Timing | None
) -> tuple[Effect | None, list[str]]:
    """The effect that it leaves, and what befalls the target at once."""
    power = deed.by.rules.powers[use.power]
    if share.succeeded:
        effect = _leave_effect(deed, use, target, share.working, when)
    elif share.working.modifiers:  # what a failure leaves is on her alone, and nobody is told of it
        effect = _leave_effect(deed, use, use.character, share.working.on_user, when)
    else:
        effect = None
    if not moves_trackers(deed.by, use, deed.created_at):
        share = share.lasting
    source = Source(power.slug, power.name, effect=effect and effect.pk)
    due = [(source, x) for x in share.on_user]
    if changes := befall(deed, use.character, share.user, due):
        use.changes += changes
        use.save(update_fields=["changes"])
    is_told = effect.revealed if effect else use.openly or target == use.character
    due = [(replace(source, secret=not is_told), x) for x in share.on_target]
    return effect, befall(deed, target, share.target, due + share.prices) if share.target else []


def _draw_attention(deed: Deed, use: Activation, aim: Aim, effect: Effect | None) -> None:
    rules = deed.by.rules
    user = use.character
    target = aim.target
    power = rules.powers[use.power]
    secret = None if use.openly and not use.anonymous else target
    if focus.needs_focus(power) and use.choices.get("had_attention") and not aim.attention_id:
        aim.attention = direct_attention(deed, target, user, "gaze", secret_from=secret)
    if focus.is_attack(rules, power):
        direct_attention(deed, user, target, "attack", secret_from=secret)
    if effect and "compelling" in effect.natures:
        direct_attention(deed, target, user, "compelled", secret_from=secret, effect=effect)


def take_hold(
    deed: Deed, use: Activation, aims: Sequence[Aim], shares: Iterable[Share], when: Timing | None
) -> None:
    """Each aim has its share, in order. With no aim there is one share, which is its user's."""
    if not aims:
        (share,) = shares
        _take_hold(deed, use, use.character, share, when)
        return
    tonight = moves_trackers(deed.by, use, deed.created_at)
    is_opposed = rolls.is_opposed(deed.by.rules, deed.by.rules.powers[use.power])
    for aim, share in zip(aims, shares, strict=True):
        effect, aim.changes = _take_hold(deed, use, aim.target, share, when)
        # Attention from an earlier night has lapsed.
        if tonight and aim.target_id != use.character_id:
            _draw_attention(deed, use, aim, effect if aim.succeeded else None)
        if tonight and is_opposed and aim.resists and not aim.relents:
            pay(deed, aim.target, {"willpower": -1})
        aim.save()
