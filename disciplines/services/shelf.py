"""Keeping the shelf of ready-made characters, and taking one."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Kind
from characters.queries import story
from characters.services import deaths, journal
from characters.services.awards import OPENING_XP, award_entry
from characters.services.sheets import open_sheet
from chronicles.core.errors import Conflict
from chronicles.core.services import log, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Invite, Member, Role
from chronicles.services.invites import create_invite
from disciplines.models import ReadyMade, WalkInCode
from disciplines.queries.drafts import namesakes
from disciplines.queries.shelf import TAKEN, ShelfItem, shelf_item, walk_in_invite, why_not_take
from rulebook.character.sheet import Sheet
from rulebook.learning.creation import starting_xp

MAX_OWN = 100
CODE_DAYS = 90  # it is printed, and hangs at the door
CODE_USES = 100  # a photograph of it should not let in any number


def _save_if_legal(member: Member, row: ReadyMade) -> ShelfItem:
    """It comes into play with no approval, so nobody can overrule these."""
    item = ShelfItem(member.chronicle, row)
    if item.faults:
        raise ValidationError(item.faults)
    row.traits = item.sheet.traits
    row.chosen_discipline = item.sheet.chosen_discipline
    row.story = item.story
    row.save()
    return item


@service(Role.STORYTELLER)
def add_ready_made(member: Member, clan: str, concept: str) -> ShelfItem:
    """It is filled in to suit its clan, for staff to edit."""
    rows = ReadyMade.objects.filter(chronicle=member.chronicle_id)
    if rows.exclude(slug__in=member.rules.clans).count() >= MAX_OWN:
        raise ValidationError(_("A club may add %(most)d. Edit one instead.") % {"most": MAX_OWN})
    row = ReadyMade(
        chronicle=member.chronicle,
        slug=secrets.token_hex(6),
        clan=required(clan, "clan"),
        story={"concept": story.tidied(required(concept, "concept"))},
    )
    log(member, _("added the ready-made character “%(name)s”"), name=row.story["concept"])
    return _save_if_legal(member, row)


@service(Role.STORYTELLER)
def edit_ready_made(
    member: Member,
    slug: str,
    sheet: Sheet,
    told: story.Story,
    names: Mapping[str, str] | None = None,
) -> ShelfItem:
    """Whatever is left open is filled in. Characters that were taken from it stay as they are."""
    item = shelf_item(member, slug)
    row = item.row
    journal.check_sheet(member.rules, replace(sheet, clan=row.clan))
    row.story = item.story | {part: story.tidied(text) for part, text in told.items()}
    row.traits = sheet.traits
    row.chosen_discipline = sheet.chosen_discipline
    row.names = {x: name for x, name in (row.names | dict(names or {})).items() if x in row.traits}
    log(member, _("edited a ready-made %(clan)s"), clan=item.clan_name)
    return _save_if_legal(member, row)


@service(Role.STORYTELLER)
def set_on_shelf(member: Member, slug: str, on_shelf: bool) -> ShelfItem:
    item = shelf_item(member, slug)
    if item.row.on_shelf != on_shelf:
        item.row.on_shelf = on_shelf
        item.row.save()
        text = (
            _("put a ready-made %(clan)s back on the shelf")
            if on_shelf
            else _("took a ready-made %(clan)s off the shelf")
        )
        log(member, text, clan=item.clan_name)
    return item


@service(Role.STORYTELLER)
def open_walk_in_code(member: Member) -> Invite:
    """An invite for players that leads to the shelf. There is one at a time."""
    if not (invite := walk_in_invite(member)):
        invite = create_invite(member, days=CODE_DAYS, uses=CODE_USES)
        WalkInCode.objects.create(invite=invite)
    return invite


@service(Role.PLAYER)
def take_ready_made(member: Member, slug: str, name: str, shown: str | None = None) -> Character:
    """Her own copy, in play at once. The pattern stays on the shelf for whoever comes next."""
    if refusal := why_not_take(member):
        raise Conflict(refusal)
    item = shelf_item(member, slug)
    if not item.is_offered:
        raise Conflict(_("That one is not on the shelf. Choose another."))
    check_shown(shown, item.summary)
    if namesakes(member.chronicle_id, name).exists():
        raise ValidationError({"name": _("Another character has that name. Choose another.")})
    fields: dict[str, Any] = {**item.story, "names": item.row.names, "may_rebuild": True}
    character = open_sheet(member, item.sheet, name=name, player=member, **fields)
    reason = _("Taken from the ready-made characters")
    entries = [journal.NewEntry(member, character, Kind.OPENING, reason, facts={TAKEN: slug})]
    if xp := starting_xp(member.rules):
        entries.append(award_entry(member, character, xp, _("Starting XP"), facts=OPENING_XP))
    journal.write(member.rules, *entries)
    deaths.succeed(member, character, **{TAKEN: slug})
    log(member, _("took a ready-made %(clan)s, %(name)s"), clan=item.clan_name, name=character)
    return character
