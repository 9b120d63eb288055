"""Every change to a tracker is a line in the night's log, and so can be undone."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from characters.models import Character, Kind
from characters.services import journal
from characters.services.trackers import check_kind, steps_to, tracker_of
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, enforce, reload_visible, service
from chronicles.models import Member, Role
from conflicts.models import Condition, Deed, Payment
from conflicts.queries.situation import current_scene
from conflicts.services.conditions import begin_condition
from conflicts.services.deeds import close, pay, record
from rulebook.core.refusals import Refusal
from rulebook.core.words import title
from rulebook.learning.checks import check_active
from rulebook.play import harm


def reloaded(member: Member, character: Character) -> Character:
    return reload_visible(Character.objects.open_to(member), character)


def allowed(member: Member, who: Character, broken: Iterable[Refusal], override: str) -> Overruling:
    return enforce(member, [*check_active(who.name, who.is_active), *broken], override)


def move(
    member: Member,
    character: Character,
    by: Mapping[str, int],
    what: str = "",
    overruling: Overruling = Overruling(),  # noqa: B008 (frozen)
) -> Deed:
    names = {x.slug: x.name for x in character.levels(member.rules)} | {
        "tally": _("Checks tallied")
    }
    steps = ", ".join(
        f"{names.get(slug) or _('%s damage') % title(slug)} {step:+d}".replace("-", "−")
        for slug, step in by.items()
        if step
    )
    text = ": ".join(filter(None, (what or character.name, steps)))
    deed = record(member, text, current_scene(character), overruling=overruling)
    _pay(deed, character, by)
    return deed


def _pay(deed: Deed, character: Character, by: Mapping[str, int], overflowed: bool = False) -> None:
    moved, kinds = pay(deed, character, by), deed.by.rules.ruleset.damage_kinds
    if character.is_active and (overflowed or moved.keys() & kinds):
        _follow_wounds(deed, character, overflowed, any(moved.get(x, 0) > 0 for x in kinds))


def deal_damage(deed: Deed, character: Character, amount: int, kind: str) -> None:
    rules = deed.by.rules
    before = character.wounds(rules)
    after = before.hurt(amount, kind, rules.ruleset.wounds_worsen)
    by = {x: count - before.damage[x] for x, count in after.damage.items()}
    _pay(deed, character, by, overflowed=amount > before.left)


def lose_humanity(deed: Deed, character: Character, reason: str, overruling: Overruling) -> None:
    if humanity := character.sheet.rating("humanity"):
        fields: dict[str, Any] = {
            "changes": {"humanity": [humanity, humanity - 1]},
            "facts": {"deed": deed.number},
        }
        entry = journal.new_entry(deed.by, character, Kind.PLAY, reason, overruling, **fields)
        journal.write(deed.by.rules, entry)


def _follow_wounds(deed: Deed, character: Character, overflowed: bool, worse: bool) -> None:
    """Torpor and unconsciousness come by themselves. Only the second lifts with healing."""
    rules = deed.by.rules
    wounds = character.wounds(rules)
    if (worse or overflowed) and (
        slug := harm.collapse(rules, character.sheet, wounds, overflowed)
    ):
        begin_condition(deed, character, slug, imposed=True)
    elif wounds.left:
        wake(deed, [character])


def wake(deed: Deed, healed: Iterable[Character]) -> None:
    """Ends the unconsciousness that wounds brought."""
    kinds = deed.by.rules.ruleset.damage_kinds
    wounding = Payment.objects.filter(character=OuterRef("character"), tracker__in=kinds)
    out = Condition.objects.filter(character__in=healed, slug=harm.UNCONSCIOUS)
    close(deed, out.filter(Exists(wounding.filter(deed=OuterRef("began_by")))))


@service(Role.PLAYER)
def set_trackers(member: Member, character: Character, levels: Mapping[str, Any]) -> Character:
    character = reloaded(member, character)
    if by := steps_to(member.rules, character, levels):
        if by.get("stains", 0) < 0 and not member.is_storyteller:
            raise PermissionDenied(_("Only a storyteller takes a Stain away."))
        move(member, character, by)
    return character


@service(Role.PLAYER)
def step_tracker(member: Member, character: Character, tracker: str, step: int) -> None:
    """One step from the stored level, since the page may have missed a wound or a cost."""
    character = reloaded(member, character)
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
    rules, character = member.rules, reloaded(member, character)
    check_kind(rules, kind, "kind")
    overruling = allowed(member, character, (), override)
    what = _("%(name)s took %(n)d %(kind)s") % {"name": character, "n": amount, "kind": kind}
    deed = record(member, what, current_scene(character), overruling=overruling)
    deal_damage(deed, character, amount, kind)
    return character
