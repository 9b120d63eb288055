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
from conflicts.queries.parties import state_of
from conflicts.queries.situation import Timing, is_tonight
from conflicts.services import chance
from conflicts.services.attention import direct_attention
from conflicts.services.beast import spend_surge
from conflicts.services.deeds import names, record
from conflicts.services.effects import begin_effect
from conflicts.services.moves import pay
from conflicts.services.noticing import notice, notice_effect
from rulebook.play import durations, focus, rolls, using
from rulebook.play.natures import natures_of
from rulebook.play.using import Choices, Target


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


def _roll(member: Member, use: Activation, aims: Sequence[Aim], targets: Sequence[Target]) -> bool:
    """Says whether a Blood Surge counted."""
    rules = member.rules
    user = use.character
    power = rules.powers[use.power]
    choices = Choices(**use.choices)
    state = state_of(rules, user)
    outcome = rolls.attempt(rules, user.sheet, power, targets, choices, chance.source, state)
    use.difficulty = outcome.difficulty
    use.terms = outcome.parts
    use.resistance = outcome.resistance
    use.succeeded = outcome.succeeded
    use.throws = [outcome.roll] if outcome.roll else []
    if rules.ruleset.has_signs and not use.succeeded:
        use.sign = rolls.sign_of_the_beast(user.signs, chance.source)
    for aim in aims:
        aim.succeeded = use.succeeded
    for aim, fate in zip(at_others(use, aims), outcome.fates, strict=True):
        aim.succeeded = fate.succeeded
        aim.terms = fate.parts
        aim.throws = [fate.roll] if fate.roll else []
    return outcome.surged


def _leave_effect(
    deed: Deed, use: Activation, target: Character, when: Timing | None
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
    )
    notice_effect(deed, use.scene, effect)
    return effect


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
    others = at_others(use, aims)
    surged = _roll(member, use, aims, targets)
    deed = record(member, _text(use, others), use.scene, overruling=overruling)
    use.status = Activation.Status.DONE
    use.deed = deed
    use.at = at
    when = keep_timing(member, use, at)
    power = rules.powers[use.power]
    choices = Choices(**use.choices)
    due = using.payment(rules, power, choices, chance.source, situation.is_fighting(user))
    tonight = is_tonight(member, at)  # trackers have been reset since an earlier night
    use.paid = pay(deed, user, due) if tonight else {}
    use.save()
    if surged:
        spend_surge(deed, user)
    if use.succeeded and not aims:
        _leave_effect(deed, use, user, when)
    for aim in aims:
        effect = _leave_effect(deed, use, aim.target, when) if aim.succeeded else None
        if aim in others and tonight:  # attention from an earlier night has lapsed
            _draw_attention(deed, use, aim, effect)
        resisted = aim.resists and rolls.is_opposed(rules, power)
        if resisted and tonight and not aim.relents:
            pay(deed, aim.target, {"willpower": -1})
        aim.save()
