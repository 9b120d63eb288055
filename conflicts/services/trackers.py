"""Every change to a tracker is a line in the night's log, and so can be undone."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from characters.models import Character, Kind
from characters.services import journal
from characters.services.trackers import check_kind, steps_to, tracker_of
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, enforce, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from conflicts.models import Condition, Deed, Payment
from conflicts.queries.situation import current_scene
from conflicts.queries.wording import remorse_lines
from conflicts.services import chance
from conflicts.services.conditions import begin_condition
from conflicts.services.deeds import close, pay, record
from rulebook.core.refusals import Refusal
from rulebook.core.words import title
from rulebook.learning.checks import check_active, check_not_own
from rulebook.play import harm


def _reloaded(member: Member, character: Character) -> Character:
    return reload_visible(Character.objects.open_to(member), character)


def _allowed(
    member: Member, who: Character, broken: Iterable[Refusal], override: str
) -> Overruling:
    return enforce(member, [*check_active(who.name, who.is_active), *broken], override)


def _move(
    member: Member,
    character: Character,
    by: Mapping[str, int],
    what: str = "",
    overruling: Overruling = Overruling(),  # noqa: B008 (frozen)
    overflowed: bool = False,
) -> Deed:
    rules = member.rules
    names = {x.slug: x.name for x in character.levels(rules)}
    steps = ", ".join(
        f"{names.get(slug) or _('%s damage') % title(slug)} {step:+d}".replace("-", "−")
        for slug, step in by.items()
        if step
    )
    text = ": ".join(filter(None, (what or character.name, steps)))
    deed = record(member, text, current_scene(character), overruling=overruling)
    moved = pay(deed, character, by)
    if character.is_active and (overflowed or moved.keys() & rules.ruleset.damage_kinds):
        worse = any(moved.get(x, 0) > 0 for x in rules.ruleset.damage_kinds)
        _follow_wounds(deed, character, overflowed, worse)
    return deed


def _follow_wounds(deed: Deed, character: Character, overflowed: bool, worse: bool) -> None:
    """Torpor and unconsciousness come by themselves. Only the second lifts with healing."""
    rules = deed.by.rules
    wounds = character.wounds(rules)
    if (worse or overflowed) and (
        slug := harm.collapse(rules, character.sheet, wounds, overflowed)
    ):
        begin_condition(deed, character, slug)
    elif wounds.left:
        wounding = Payment.objects.filter(character=character, tracker__in=wounds.damage)
        out = Condition.objects.filter(character=character, slug=harm.UNCONSCIOUS)
        close(deed, out.filter(began_by__in=wounding.values("deed")))


@service(Role.PLAYER)
def set_trackers(member: Member, character: Character, levels: Mapping[str, Any]) -> Character:
    character = _reloaded(member, character)
    if by := steps_to(member.rules, character, levels):
        if by.get("stains", 0) < 0 and not member.is_storyteller:
            raise PermissionDenied(_("Only a storyteller takes a Stain away."))
        _move(member, character, by)
    return character


@service(Role.PLAYER)
def step_tracker(member: Member, character: Character, tracker: str, step: int) -> None:
    """One step from the stored level, since the page may have missed a wound or a cost."""
    character = _reloaded(member, character)
    found = tracker_of(member.rules, character, tracker)
    level = character.levels(member.rules)[found]
    if not 0 <= level + step <= found.maximum:
        message = _("%(name)s is at %(level)d already, and can go no further.")
        raise Conflict(message % {"name": found.name, "level": level})
    set_trackers(member, character, {tracker: level + step})


@service(Role.PLAYER)
def wound(
    member: Member, character: Character, amount: int, kind: str, override: str = ""
) -> Character:
    rules, character = member.rules, _reloaded(member, character)
    check_kind(rules, kind, "kind")
    overruling, before = _allowed(member, character, (), override), character.wounds(rules)
    after = before.hurt(amount, kind, rules.ruleset.wounds_worsen)
    by = {x: count - before.damage[x] for x, count in after.damage.items()}
    what = _("%(name)s took %(n)d %(kind)s") % {"name": character, "n": amount, "kind": kind}
    _move(member, character, by, what, overruling, overflowed=amount > before.left)
    return character


def _hunger(member: Member, failed: bool | None) -> int:
    return harm.failed_checks(member.rules, 1, chance.source) if failed is None else int(failed)


@service(Role.PLAYER)
def rouse(
    member: Member, character: Character, failed: bool | None = None, override: str = ""
) -> Deed:
    """`failed` is a check that was thrown by hand."""
    character = _reloaded(member, character)
    tracker_of(member.rules, character, "hunger")
    broken = harm.check_rouse(character.name, character.counters(member.rules))
    overruling, hunger = _allowed(member, character, broken, override), _hunger(member, failed)
    what = _("%s failed a Rouse check") if hunger else _("%s passed a Rouse check")
    return _move(member, character, {"hunger": hunger}, what % character, overruling)


@service(Role.PLAYER)
def mend(
    member: Member, character: Character, failed: bool | None = None, override: str = ""
) -> Deed:
    """For one Rouse check, or one Vitae."""
    rules, character = member.rules, _reloaded(member, character)
    tracker_of(rules, character, rules.ruleset.fuel)
    if not (healed := harm.mending(rules, character.sheet, character.wounds(rules))):
        raise Conflict(_("%(name)s has no wound that mends this way.") % {"name": character})
    broken = harm.check_mend(rules, character.name, character.sheet, character.counters(rules))
    overruling = _allowed(member, character, broken, override)
    cost = {"hunger": _hunger(member, failed)} if rules.ruleset.fuel == "hunger" else {"vitae": -1}
    by = {kind: -boxes for kind, boxes in healed.items()} | cost
    return _move(member, character, by, _("%s mended") % character, overruling)


@service(Role.STORYTELLER)
def record_remorse(
    member: Member, character: Character, passed: bool, override: str = "", shown: str | None = None
) -> Deed:
    """Either way her Stains are cleared. Failing also costs one Humanity."""
    character = _reloaded(member, character)
    if not (stains := character.level(member.rules, "stains")):
        raise Conflict(_("%(name)s has no Stains.") % {"name": character})
    check_shown(shown, remorse_lines(stains))
    overruling = _allowed(
        member, character, check_not_own(character.is_played_by(member)), override
    )
    what = (
        _("%s passed a Remorse test")
        if passed
        else _("%s failed a Remorse test, and lost Humanity")
    )
    deed = _move(member, character, {"stains": -stains}, what % character, overruling)
    if not passed and (humanity := character.sheet.rating("humanity")):
        fields: dict[str, Any] = {
            "changes": {"humanity": [humanity, humanity - 1]},
            "facts": {"deed": deed.number},
        }
        entry = journal.new_entry(
            member, character, Kind.PLAY, _("Failed a Remorse test"), overruling, **fields
        )
        journal.write(member.rules, entry)
    return deed
