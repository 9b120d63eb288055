"""A power that has been allowed is paid for, rolled, and leaves its effects and attention."""

from collections.abc import Sequence
from datetime import datetime

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.services import Overruling
from chronicles.models import Member
from conflicts.models import Activation, Aim, Deed, Effect
from conflicts.queries import situation
from conflicts.queries.lineup import Side
from conflicts.queries.loading import load_states
from conflicts.queries.parties import party
from conflicts.queries.situation import Timing, is_tonight
from conflicts.queries.states import state_in
from conflicts.queries.wording import circumstances, with_details
from conflicts.services import chance
from conflicts.services.attention import direct_attention
from conflicts.services.beast import spend_surge
from conflicts.services.beginning import begin_effect, kept
from conflicts.services.consequences import befall, follow
from conflicts.services.deeds import names, record
from conflicts.services.moves import pay
from conflicts.services.noticing import notice, notice_effect
from rulebook.character.in_force import in_force
from rulebook.character.state import Source
from rulebook.play import durations, focus, rolls, secrecy, using, workings
from rulebook.play.consequences import prices
from rulebook.play.natures import natures_of
from rulebook.play.rolls import PowerResult
from rulebook.play.using import Choices, Target
from rulebook.play.workings import Share, Working
from rulebook.rulesets import sentences


def at_others(use: Activation, aims: Sequence[Aim]) -> list[Aim]:
    return [aim for aim in aims if aim.target_id != use.character_id]


def keep_timing(member: Member, use: Activation, at: datetime) -> Timing | None:
    if when := situation.timing_of(member, use, at):
        use.combat_id = when.combat_id
        use.turn = when.now.turn
        use.count = when.now.count
    return when


def _text(use: Activation, aims: Sequence[Aim]) -> str:
    facts = {"user": use.character, "power": use.name, "targets": names(x.target for x in aims)}
    if use.succeeded:
        text = _("%(user)s used %(power)s on %(targets)s") if aims else _("%(user)s used %(power)s")
    elif aims:
        text = _("%(user)s tried %(power)s on %(targets)s, and failed")
    else:
        text = _("%(user)s tried %(power)s, and failed")
    return text % facts


def _note_result(use: Activation, aims: Sequence[Aim], result: PowerResult) -> None:
    use.difficulty = result.difficulty
    use.terms = result.own.parts
    use.resistance = result.resistance
    use.succeeded = result.succeeded
    use.throws = [result.roll] if result.roll else []
    for aim in aims:
        aim.succeeded = use.succeeded
    for aim, fate in zip(at_others(use, aims), result.fates, strict=True):
        aim.succeeded = fate.succeeded
        aim.terms = fate.parts
        aim.throws = [fate.roll] if fate.roll else []


def _leave_effect(
    deed: Deed, use: Activation, target: Character, working: Working, when: Timing | None
) -> Effect | None:
    rules = deed.by.rules
    user = use.character
    power = rules.powers[use.power]
    natures = natures_of(rules, rules.powers[use.power])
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
    if not is_tonight(deed.by, use.at or deed.created_at):  # trackers have been reset since
        share = share.lasting
    source = Source(power.slug, power.name, effect=effect and effect.pk)
    due = [(source, x) for x in share.on_user]
    use.changes += befall(deed, use.character, share.user, due)
    due = [(source, x) for x in share.on_target]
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


def carry_out(
    member: Member,
    use: Activation,
    aims: Sequence[Aim],
    targets: Sequence[Target],
    at: datetime,
    overruling: Overruling,
) -> None:
    rules = member.rules
    user = use.character
    power = rules.powers[use.power]
    choices = Choices(**use.choices)
    others = at_others(use, aims)
    standing = load_states([user.pk])
    hers = party(user, state_in(standing, rules, user))
    result = rolls.attempt(rules, user.sheet, power, targets, choices, chance.source, hers.state)
    _note_result(use, aims, result)
    known = state_in(standing, rules, user, known=True)
    known_pool = rolls.own_pool(rules, user.sheet, known, power, choices)
    use.as_known = secrecy.as_known(result.own, known_pool, result.roll, chance.source)
    if rules.ruleset.has_signs and not use.succeeded:
        use.sign = rolls.sign_of_the_beast(user.signs, chance.source)

    tonight = is_tonight(member, at)  # trackers have been reset since an earlier night
    due = using.payment(rules, power, choices, chance.source, situation.is_fighting(user))
    roused = tonight and power.rouse_checks and "hunger" in user.counters(rules)
    offered = (
        workings.ticks(rules, hers, power, targets, len(others) < len(aims))
        if choices.ticks
        else []
    )
    details = circumstances(choices.throw, choices.ticks, offered)
    details += sentences.quality(result.own.quality)
    details += [sentences.rouse_result(power.rouse_checks, due)] if roused else []
    text = with_details(_text(use, others), details)
    deed = record(member, text, use.scene, overruling=overruling)
    use.status = Activation.Status.DONE
    use.deed = deed
    use.at = at
    when = keep_timing(member, use, at)
    use.paid = pay(deed, user, due) if tonight else {}
    force = in_force(rules, user.sheet, hers.state, ticks=choices.ticks)
    use.changes = follow(deed, user, force, "rouse") if roused else []
    use.changes += befall(deed, user, force, prices(result.own.force)) if tonight else []
    use.save()
    if result.own.surged:
        spend_surge(deed, user)

    told = list(use.changes)
    shares = iter(
        workings.shares(rules, hers, power, targets, choices, result, len(others) < len(aims))
    )
    if not aims:
        _take_hold(deed, use, user, next(shares), when)
    for aim in (*others, *(x for x in aims if x not in others)):
        effect, aim.changes = _take_hold(deed, use, aim.target, next(shares), when)
        if aim in others and tonight:  # attention from an earlier night has lapsed
            _draw_attention(deed, use, aim, effect if aim.succeeded else None)
        resisted = aim.resists and rolls.is_opposed(rules, power)
        if resisted and tonight and not aim.relents:
            pay(deed, aim.target, {"willpower": -1})
        aim.save()
    if use.changes != told:
        use.save(update_fields=["changes"])
