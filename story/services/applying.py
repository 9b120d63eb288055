"""One record of a phone's, as a call of the service that would have been called with signal."""

from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.moments import earlier
from chronicles.core.services import required
from chronicles.models import GameDate, Member, Permission
from conflicts.models import Condition, Item
from conflicts.queries.lineup import Side
from conflicts.services import activations, challenges, clashes, conditions, deeds, trackers
from disciplines.services import actions
from story.models import facts as kinds
from story.services import boons, door


def _rest(facts: kinds.Facts, *named: str) -> dict[str, Any]:
    return facts.model_dump(exclude_defaults=True, exclude={"character", *named})


def _lift(member: Member, facts: kinds.Lift, at: datetime) -> None:
    """If she has no such Condition, another phone has lifted it, or has yet to tell of it."""
    character = get_object_or_404(Character.objects.open_to(member), pk=facts.character)
    slug = slugify(facts.condition, allow_unicode=True)
    held = Condition.objects.visible_to(member).current(at).filter(ended_at=None)
    if condition := held.filter(character=character, slug=slug).first():
        conditions.lift_condition(member, condition, at)


def _challenge(member: Member, facts: kinds.Challenge, **ruling: Any) -> None:
    challenges.settle_challenge(
        member,
        Character(pk=facts.character),
        Character(pk=facts.target) if facts.target else None,
        item=Item(pk=facts.item) if facts.item else None,
        weapon=[facts.weapon] if facts.weapon else [],
        **_rest(facts, "target", "item", "weapon"),
        **ruling,
    )


def _power(member: Member, facts: kinds.Power, **ruling: Any) -> None:
    member.require(Permission.RUN_SCENES)
    activations.use_power(
        member,
        Character(pk=facts.character),
        targets=[Character(pk=x) for x in facts.targets],
        relenting=[Character(pk=x) for x in facts.relenting],
        resisting=[Character(pk=x) for x in facts.resisting],
        had_attention=facts.had_attention,
        paid_then=True,
        **_rest(facts, "targets", "relenting", "resisting", "had_attention"),
        **ruling,
    )


def _clash(member: Member, facts: kinds.Clash, **ruling: Any) -> None:
    sides = [
        Side(Character(pk=x.character), x.power, aware=x.willpower, willpower=x.willpower)
        for x in facts.contestants
    ]
    clashes.call_clash(member, sides, winner=Character(pk=facts.winner), **ruling)


def _note(member: Member, facts: kinds.Note, at: datetime) -> None:
    """It is in no scene, so only storytellers read it."""
    if not (member.may(Permission.OPEN_SCENES) or member.works_door):
        raise PermissionDenied
    text = required(facts.text, "text")
    about = Character.objects.filter(chronicle=member.chronicle_id, pk__in=facts.parties).first()
    line = _("Note about %(name)s: %(text)s") if about else _("Note: %(text)s")
    deeds.note(member, line % {"name": about, "text": text}, at=earlier(member, at))


def apply(member: Member, facts: kinds.Facts, at: datetime, override: str = "") -> None:
    """Under the lock. It raises whatever its service does."""
    ruling: dict[str, Any] = {"at": at, "override": override}
    match facts:
        case kinds.CheckIn():
            door.welcome(member, GameDate(pk=facts.game), Character(pk=facts.character), **ruling)
        case kinds.Paid():
            game = GameDate(pk=facts.game)
            door.tick_paid(member, game, Character(pk=facts.character), facts.paid)
        case kinds.Wound():
            trackers.wound(member, Character(pk=facts.character), **_rest(facts), **ruling)
        case kinds.Tracker():
            trackers.move_tracker(member, Character(pk=facts.character), **_rest(facts), at=at)
        case kinds.Condition():
            character = Character(pk=facts.character)
            conditions.add_condition(member, character, facts.condition, **ruling)
        case kinds.Lift():
            _lift(member, facts, at)
        case kinds.Challenge():
            _challenge(member, facts, **ruling)
        case kinds.Power():
            _power(member, facts, **ruling)
        case kinds.Clash():
            _clash(member, facts, **ruling)
        case kinds.Tap():
            raise Conflict(_("If this should count, record it by hand. Then drop it here."))
        case kinds.Boon():
            creditor = Character(pk=facts.creditor)
            debtor = Character(pk=facts.debtor)
            terms = _rest(facts, "creditor", "debtor")
            boons.record_boon(member, creditor, debtor, **terms, **ruling)
        case kinds.Note():
            _note(member, facts, at)
        case kinds.Action():
            draft = actions.save_action(member, Character(pk=facts.character), facts.text)
            actions.submit_action(member, draft, **ruling)
