"""Rouse checks and what they buy, feeding, Remorse and Beats."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from characters.services.awards import award_xp
from characters.services.trackers import level_of
from chronicles.core.errors import Conflict
from chronicles.core.services import service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from conflicts.models import Condition, Deed
from conflicts.queries.loading import load_states
from conflicts.queries.situation import is_fighting, scene_for
from conflicts.queries.states import force_in, force_on, sees_as_a_player
from conflicts.queries.wording import remorse_lines, tally_lines
from conflicts.services import chance
from conflicts.services.consequences import follow
from conflicts.services.deeds import begin_condition, close, record
from conflicts.services.trackers import allowed, change_humanity, check_in_play, log_move, reloaded
from rulebook.character import figures
from rulebook.character.in_force import InForce
from rulebook.core.words import no_such
from rulebook.learning.checks import check_not_own
from rulebook.play import bodies, harm, humanity, moves
from rulebook.play.challenges import THROWS
from rulebook.play.harm import RESONANCE
from rulebook.play.moves import Move
from rulebook.play.pools import SURGE
from rulebook.rulesets.remarks import translated


def _failures(failed: bool | None) -> int | None:
    """Of one Rouse check. `failed` is None unless it was thrown by hand."""
    return None if failed is None else int(failed)


def rouse_check(member: Member, character: Character, failed: bool | None) -> dict[str, int]:
    """The cost of one Rouse check."""
    fighting = is_fighting(character)
    return harm.rouse_cost(member.rules, 1, _failures(failed), fighting, chance.source)


def _follow(deed: Deed, character: Character, force: InForce, moment: str) -> None:
    """The log's line may name a secret from her, so her player is told another."""
    so_far = deed.text
    lines = follow(deed, character, force, moment)
    deed.told = " · ".join([so_far, *lines])


@service(Role.PLAYER)
def rouse(
    member: Member, character: Character, failed: bool | None = None, override: str = ""
) -> Deed:
    character = reloaded(member, character)
    level_of(member.rules, character, "hunger")
    broken = harm.check_rouse(character.name, character.counters(member.rules))
    overruling = allowed(member, character, broken, override)
    cost = rouse_check(member, character, failed)
    what = _("%s failed a Rouse check") if cost.get("hunger") else _("%s passed a Rouse check")
    what = "" if "tally" in cost else what % character
    deed = log_move(member, character, Move(steps=cost), what, overruling)
    _follow(deed, character, force_on(member.rules, character), "rouse")
    return deed


def _is_first_of_a_frenzy(character: Character) -> bool:
    frenzy = character.conditions.current().filter(slug="frenzy").first()
    if not frenzy:
        return False
    since = character.conditions.filter(began_by__number__gt=frenzy.began_by.number)
    return not since.filter(slug=SURGE).exists()


@service(Role.PLAYER)
def surge(
    member: Member, character: Character, failed: bool | None = None, override: str = ""
) -> Deed:
    """For one Rouse check, her next pool is larger."""
    character = reloaded(member, character)
    level_of(member.rules, character, "hunger")
    standing = load_states([character.pk])
    held = [x.slug for x in standing.conditions]
    if SURGE in held:
        raise Conflict(_("%(name)s has a Blood Surge waiting already.") % {"name": character})
    force = force_in(standing, member.rules, character)
    is_free = force.because("free-surge") and _is_first_of_a_frenzy(character)
    broken = (
        [] if is_free else [*harm.check_rouse(character.name, character.counters(member.rules))]
    )
    broken += bodies.check_able(character.name, held)
    # A secret bar is not refused. The surge is made, and adds nothing.
    known = force_in(standing, member.rules, character, sees_as_a_player(member))
    broken += harm.check_immunity(character.name, known, SURGE)
    overruling = allowed(member, character, broken, override)
    cost = {} if is_free else rouse_check(member, character, failed)
    what = _("%s made a Blood Surge") % character
    deed = log_move(member, character, Move(steps=cost), what, overruling)
    begin_condition(deed, character, SURGE)
    if not is_free:
        _follow(deed, character, force, "rouse")
    return deed


def spend_surge(deed: Deed, character: Character) -> None:
    close(deed, Condition.objects.begun_by(deed.as_of).filter(character=character, slug=SURGE))


@service(Role.PLAYER)
def mend(
    member: Member, character: Character, failed: bool | None = None, override: str = ""
) -> Deed:
    """For one Rouse check, or one Vitae."""
    rules = member.rules
    character = reloaded(member, character)
    level_of(rules, character, rules.ruleset.fuel)
    force = force_on(rules, character)
    if not harm.mending(harm.mending_rates(force), harm.wounds_of(force).damage):
        raise Conflict(_("%(name)s has no wound that mends this way.") % {"name": character})
    broken = harm.check_mend(rules, character.name, character.sheet, character.counters(rules))
    overruling = allowed(member, character, broken, override)
    move = moves.mend(force, _failures(failed), is_fighting(character), chance.source)
    move = move.model_copy(update={"boxes": figures.health_boxes(rules, force.sheet, force.state)})
    deed = log_move(member, character, move, _("%s mended") % character, overruling)
    if rules.ruleset.fuel == "hunger":
        _follow(deed, character, force, "rouse")
    return deed


@service(Role.PLAYER)
def throw_tally(member: Member, character: Character, throw: str, shown: str | None = None) -> Deed:
    """One throw for all the Rouse checks of a turn."""
    if throw not in THROWS:
        raise ValidationError({"throw": no_such(throw)})
    character = reloaded(member, character)
    if not (tally := character.counters(member.rules).get("tally")):
        raise Conflict(_("%(name)s has no Rouse checks tallied.") % {"name": character})
    check_in_play(member, character)
    check_shown(shown, tally_lines(tally))
    lost = harm.tally_is_lost(member.rules, tally, throw)
    what = (
        _("%s failed the turn’s Rouse checks") if lost else _("%s passed the turn’s Rouse checks")
    )
    return log_move(member, character, moves.settle_tally(tally, lost), what % character)


@service(Role.PLAYER)
def feed(
    member: Member,
    character: Character,
    amount: int,
    resonance: str = "",
    killed: bool = False,
    override: str = "",
) -> Deed:
    """`amount` is the Hunger slaked, or the Vitae taken."""
    rules = member.rules
    character = reloaded(member, character)
    level_of(rules, character, rules.ruleset.fuel)
    if resonance and resonance not in rules.ruleset.resonances:
        raise ValidationError({"resonance": no_such(resonance)})
    overruling = allowed(member, character, (), override)
    what = (_("%s fed, and killed") if killed else _("%s fed")) % character
    what += f" ({translated(rules.ruleset.resonances[resonance])})" if resonance else ""
    force = force_on(rules, character)
    deed = log_move(
        member, character, moves.feed(force, amount, resonance, killed), what, overruling
    )
    _follow(deed, character, force, "feed")
    close(deed, Condition.objects.filter(character=character, slug__startswith=RESONANCE))
    if resonance:
        begin_condition(deed, character, RESONANCE + resonance)
    return deed


@service(Role.STORYTELLER)
def record_remorse(
    member: Member, character: Character, passed: bool, override: str = "", shown: str | None = None
) -> Deed:
    character = reloaded(member, character)
    if not (stains := character.counters(member.rules).get("stains")):
        raise Conflict(_("%(name)s has no Stains.") % {"name": character})
    check_shown(shown, remorse_lines(stains))
    overruling = allowed(member, character, check_not_own(character.is_played_by(member)), override)
    result = humanity.remorse(character.sheet, passed)
    if passed:
        what = _("%s passed a Remorse test")
    elif result.loses_humanity:
        what = _("%s failed a Remorse test, and lost Humanity")
    else:
        what = _("%s failed a Remorse test")
    deed = log_move(member, character, result.move, what % character, overruling)
    if result.loses_humanity:
        change_humanity(deed, character, -1, _("Failed a Remorse test"), overruling)
    return deed


@service(Role.STORYTELLER)
def award_beat(member: Member, character: Character, override: str = "") -> Deed:
    ruleset = member.rules.ruleset
    character = reloaded(member, character)
    if not ruleset.beats:
        raise ValidationError(_("%s has no Beats.") % ruleset.name)
    overruling = allowed(member, character, (), override)
    text = _("%s took a Beat") % character
    deed = record(member, text, scene_for(member, character), overruling=overruling)
    award_xp(member, [character.pk], 100 // ruleset.beats, _("A Beat"), override, deed=deed.serial)
    return deed
