"""A power that has been allowed is rolled, logged and paid for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.services import Overruling
from chronicles.models import Member
from conflicts.models import Activation, Aim, Deed
from conflicts.queries import situation
from conflicts.queries.parties import party
from conflicts.queries.situation import Timing, moves_trackers
from conflicts.queries.snapshot import Snapshot
from conflicts.queries.states import state_in
from conflicts.queries.wording import circumstances, with_details
from conflicts.services import chance
from conflicts.services.beast import spend_surge
from conflicts.services.consequences import befall, follow
from conflicts.services.deeds import names, record
from conflicts.services.moves import add_to_line, pay
from conflicts.services.taking_hold import take_hold
from rulebook.character.in_force import in_force
from rulebook.core.refusals import Refusal
from rulebook.play import rolls, secrecy, using, workings
from rulebook.play.challenges import Party
from rulebook.play.consequences import prices
from rulebook.play.pools import Pool
from rulebook.play.rolls import PowerResult
from rulebook.play.using import Choices, Target
from rulebook.rulesets import sentences
from rulebook.rulesets.rules import Rules


@dataclass(frozen=True)
class Checked:
    """What was read to check a power. It is carried out by the same."""

    at: datetime
    snapshot: Snapshot
    when: Timing | None
    targets: list[Target]
    broken: list[Refusal]


def at_others(use: Activation, aims: Sequence[Aim]) -> list[Aim]:
    return [aim for aim in aims if aim.target_id != use.character_id]


def keep_timing(use: Activation, when: Timing | None) -> None:
    if when:
        use.combat_id = when.combat_id
        use.turn = when.now.turn
        use.count = when.now.count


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


def _settle(
    rules: Rules, use: Activation, aims: Sequence[Aim], checked: Checked
) -> tuple[Party, PowerResult]:
    """Its user as she truly stands, and how it went."""
    user = use.character
    power = rules.powers[use.power]
    choices = Choices(**use.choices)
    state = state_in(checked.snapshot, rules, user)
    result = rolls.attempt(rules, user.sheet, power, checked.targets, choices, chance.source, state)
    _note_result(use, aims, result)
    known = state_in(checked.snapshot, rules, user, known=True)
    known_pool = rolls.own_pool(rules, user.sheet, known, power, choices)
    use.as_known = secrecy.as_known(result.own, known_pool, result.roll, chance.source)
    if rules.ruleset.has_signs and not use.succeeded:
        use.sign = rolls.sign_of_the_beast(user.signs, chance.source)
    return party(user, state), result


def _charge(deed: Deed, use: Activation, due: Mapping[str, int], user: Party, own: Pool) -> None:
    """Its cost, what her ticks cost, and whatever a Rouse check brings on her."""
    rules = deed.by.rules
    force = in_force(rules, user.sheet, user.state, ticks=use.choices.get("ticks", ()))
    use.paid = pay(deed, use.character, due)
    if _rouses(rules, use):
        use.changes += follow(deed, use.character, force, "rouse")
    use.changes += befall(deed, use.character, force, prices(own.force))


def _rouses(rules: Rules, use: Activation) -> bool:
    return bool(rules.powers[use.power].rouse_checks) and "hunger" in use.character.counters(rules)


def _log_modifiers(deed: Deed, use: Activation) -> None:
    """What it does to its user counts once, however many its targets."""
    rules = deed.by.rules
    borne: dict[Character, list[str]] = defaultdict(list)
    for effect in use.effects.select_related("user", "target").order_by("target__name"):
        modifiers = effect.working(rules).modifiers
        for part, bearer in (("user", effect.user), ("target", effect.target)):
            hers = [x for x in modifiers if x.on == part]
            borne[bearer] += sentences.standing_changes(rules, hers)
    for bearer, changes in borne.items():
        add_to_line(deed, bearer, list(dict.fromkeys(changes)))


def carry_out(
    member: Member, use: Activation, aims: Sequence[Aim], checked: Checked, overruling: Overruling
) -> None:
    rules = member.rules
    targets = checked.targets
    power = rules.powers[use.power]
    choices = Choices(**use.choices)
    others = at_others(use, aims)
    on_herself = [aim for aim in aims if aim not in others]
    user, result = _settle(rules, use, aims, checked)
    tonight = moves_trackers(member, use, checked.at)
    due = using.payment(rules, power, choices, chance.source, situation.is_fighting(use.character))

    offered = workings.ticks(rules, user, power, targets, bool(on_herself)) if choices.ticks else []
    details = circumstances(choices.throw, choices.ticks, offered)
    details += sentences.quality(result.own.quality)
    if tonight and _rouses(rules, use):
        details.append(sentences.rouse_result(power.rouse_checks, due))
    text = with_details(_text(use, others), details)
    deed = record(member, text, use.scene, overruling=overruling, at=use.as_of)

    use.status = Activation.Status.DONE
    use.deed = deed
    use.at = checked.at
    keep_timing(use, checked.when)
    if tonight:
        _charge(deed, use, due, user, result.own)
    use.save()
    if result.own.surged:
        spend_surge(deed, use.character)
    shares = workings.shares(rules, user, power, targets, choices, result, bool(on_herself))
    take_hold(deed, use, [*others, *on_herself], shares, checked.when)
    if power.modifiers:
        _log_modifiers(deed, use)
