from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Kind, Status
from characters.models.character import EVER_IN_PLAY
from characters.queries import ledger, story
from characters.queries.history import last_as_vampire
from characters.services import deaths, journal
from characters.services.handover import hand_over
from characters.services.rewrites import pass_to_rewrite
from characters.services.trackers import steps_to
from chronicles.core.services import log, reload_visible, required, service
from chronicles.models import Member, Permission, Role
from rulebook.character.figures import health_boxes
from rulebook.character.sheet import BLANK, Changes, Sheet, kind_of
from rulebook.character.trackers import moved
from rulebook.core.words import fold
from rulebook.core.xp import number
from rulebook.learning.creation import back_from_ghoul, follow_choices
from rulebook.rulesets.rules import Rules

PLAYERS_FIELDS = ("public_notes", "notes", "signs")
DRAFT_FIELDS = (*PLAYERS_FIELDS, "name", *story.STORY_NAMES, "details", "domitor")
FIELDS = (*DRAFT_FIELDS, "player", "listed", "visitor", "storyteller_notes")
MAX_DETAILS = 500
MAX_SIGNS = 20


def editable_fields(member: Member, character: Character) -> tuple[str, ...]:
    if member.is_storyteller:
        return FIELDS
    if character.status == Status.DRAFT:
        return DRAFT_FIELDS
    if character.is_active:
        return (*PLAYERS_FIELDS, *story.AIMS)
    return PLAYERS_FIELDS


def current(character: Character, key: str) -> Any:
    """A field or a trait, in the form that an edit gives it."""
    return getattr(character, key) if key in FIELDS else character.sheet.value(key)


def _set_fields(member: Member, character: Character, fields: Mapping[str, Any]) -> None:
    player = fields.get("player", character.player)
    if player and player.chronicle_id != member.chronicle_id:
        raise ValidationError({"player": _("Choose a member of this chronicle.")})
    if domitor := fields.get("domitor"):
        domitor = reload_visible(Character.objects.visible_to(member), domitor)
        if (
            domitor.pk in (character.pk, character.rewrite_of_id)
            or domitor.status not in EVER_IN_PLAY
        ):
            raise ValidationError({"domitor": _("Choose another character, who has been in play.")})
    for field, value in fields.items():
        if field in story.STORY_NAMES:
            setattr(character, field, story.tidied(value))
        elif field != "player":
            setattr(character, field, value)
    character.name = required(character.name, "name")
    character.folded_name = fold(character.name)
    hand_over(character, player)
    for field, most in (("details", MAX_DETAILS), ("signs", MAX_SIGNS)):
        if len(getattr(character, field)) > most:
            raise ValidationError({field: _("Keep to %(most)d or fewer.") % {"most": most}})


def open_sheet(member: Member, sheet: Sheet, reason: str = "", **fields: Any) -> Character:
    """A new character and the first entry of their journal, for services that make them."""
    player = fields.get("player")
    character = Character(chronicle_id=member.chronicle_id, player=player, listed=bool(player))
    _set_fields(member, character, fields)
    character.save()
    changes = BLANK.changes_to(sheet)
    entry = journal.NewEntry(
        member, character, Kind.OPENING, reason or _("Created"), changes=changes
    )
    journal.write(member.rules, entry)
    return character


def open_sheets(member: Member, characters: Sequence[Character], reason: str) -> None:
    """As `open_sheet`, for many that are filled in but unsaved."""
    for character in characters:
        _set_fields(member, character, {})
        journal.check_sheet(member.rules, character.sheet)
    Character.objects.bulk_create(characters, batch_size=500)
    openings = (
        journal.NewEntry(member, x, Kind.OPENING, reason, changes=BLANK.changes_to(x.sheet))
        for x in characters
    )
    journal.write(member.rules, *openings)


@service(Role.STORYTELLER)
def create_character(
    member: Member, /, sheet: Sheet, levels: Mapping[str, Any] | None = None, **fields: Any
) -> Character:
    """Active at once, with no XP but a successor's share. The rules of creation do not apply."""
    return _create(member, sheet, levels, fields)


@service(Permission.WORK_DOOR)
def create_visitor(member: Member, /, sheet: Sheet, **fields: Any) -> Character:
    return _create(member, sheet, None, fields | {"visitor": True, "listed": True, "player": None})


def _create(
    member: Member, sheet: Sheet, levels: Mapping[str, Any] | None, fields: Mapping[str, Any]
) -> Character:
    found = story.sort_details(member.rules, sheet, fields.get("details", {}))
    sheet = sheet.with_ratings(found.choices)
    fields = _with_story(fields, found.story) | {"details": found.rest}
    character = open_sheet(member, sheet, **fields)
    if character.visitor:
        log(member, _("admitted the visitor %(name)s"), name=character)
    deaths.succeed(member, character)
    if levels:
        steps = steps_to(member.rules, character, levels, health_boxes(member.rules, sheet))
        character.trackers = moved(member.rules, character.sheet, character.trackers, steps)
        character.save(update_fields=["trackers"])
    return character


@service(Role.PLAYER)
def edit_character(
    member: Member,
    character: Character,
    edits: Mapping[str, Any],
    *,
    names: Mapping[str, str] | None = None,
    reason: str = "",
    refund: int = 0,
) -> Character:
    """`edits` holds fields and traits. `refund` is XP that older books spent on one that goes."""
    character = reload_visible(Character.objects.open_to(member), character)
    given = edits
    edits = _with_details_sorted(member.rules, character, given)
    fields = {key: value for key, value in edits.items() if key in FIELDS}
    changes = character.sheet.changes_to(edited(member.rules, character, edits))
    if fields.keys() - editable_fields(member, character):
        raise PermissionDenied
    if refund or ((changes or names) and character.status != Status.DRAFT):
        member.require(Role.STORYTELLER)
    _save_fields(member, character, fields | {"names": character.names | dict(names or {})})
    if changes and not refund and changes.keys() <= edits.keys() - given.keys():
        reason = reason or _("Given under details")
    if changes or refund:
        _write_edit(member, character, changes, reason, refund)
    return character


def _with_details_sorted(
    rules: Rules, character: Character, edits: Mapping[str, Any]
) -> dict[str, Any]:
    """The edits, with any new detail such as “Sire: Mara” made an edit of that field or trait."""
    if "details" not in edits:
        return dict(edits)
    details = edits["details"]
    new = {label: text for label, text in details.items() if character.details.get(label) != text}
    traits = {key: dots for key, dots in edits.items() if kind_of(key) in rules.ruleset.choices}
    found = story.sort_details(rules, character.sheet.with_ratings(traits), new)
    moved_out = new.keys() - found.rest.keys()
    rest = {label: text for label, text in details.items() if label not in moved_out}

    told = {part: text for part, text in found.story.items() if text != getattr(character, part)}
    changed = _with_story(edits, told) | found.choices | {"details": rest}
    if rest == character.details:  # so a player, who may not change them, can send them back
        del changed["details"]
    return changed


def _with_story(fields: Mapping[str, Any], from_details: story.Story) -> dict[str, Any]:
    for part, told in from_details.items():
        if fields.get(part) and story.tidied(fields[part]) != told:
            message = _("“%(name)s” has a field of its own, which says something else.")
            raise ValidationError({"details": message % {"name": story.STORY_NAMES[part]}})
    return {**fields, **from_details}


def edited(rules: Rules, character: Character, edits: Mapping[str, Any]) -> Sheet:
    """Her sheet after these edits and, on a draft, whatever its new choices bring."""
    sheet = character.sheet.after({k: [None, x] for k, x in edits.items() if k not in FIELDS})
    if character.status != Status.DRAFT:
        return sheet
    returning = (character.creature, sheet.creature) == ("ghoul", "vampire")
    if returning and (vampire := last_as_vampire(character)):
        return back_from_ghoul(rules, vampire, character.sheet, sheet)
    return follow_choices(rules, character.sheet, sheet)


def _save_fields(member: Member, character: Character, fields: Mapping[str, Any]) -> None:
    # A program sends back all that it read, which must not undo what a hand-over does to notes.
    fields = {key: value for key, value in fields.items() if value != getattr(character, key)}
    if "player" in fields:
        who = fields["player"] or _("the storytellers")
        log(member, _("handed %(name)s to %(who)s"), name=character, who=who)
    if "visitor" in fields:  # it takes her out of the audit
        text = (
            _("made %(name)s a visitor") if fields["visitor"] else _("took in the visitor %(name)s")
        )
        log(member, text, name=character)
    pass_to_rewrite(character, fields)
    _set_fields(member, character, fields)
    character.save(update_fields={*fields, "folded_name", "notes", "storyteller_notes"})
    if "player" in fields and character.is_active and not character.predecessor_id:
        deaths.succeed(member, character)


def _write_edit(
    member: Member, character: Character, changes: Changes, reason: str, refund: int
) -> None:
    lowered = (new < old for old, new in changes.values() if isinstance(old, int))
    if refund and not any(lowered):
        raise ValidationError({"refund": _("Take away the trait that this XP was spent on.")})
    if refund and refund > (most := ledger.refundable(character)):
        message = _("Imported records show %(xp)s XP spent. Undo a purchase, or award the rest.")
        raise ValidationError({"refund": message % {"xp": number(most)}})
    if (character.is_unapproved or character.provisional) and not refund:
        kind = Kind.OPENING
        usual = _("Starting dots") if character.is_unapproved else _("Starting sheet corrected")
        reason = reason or usual
    else:
        journal.check_sheet(member.rules, character.sheet.after(changes))
        kind = Kind.EDIT
        reason = required(reason)
    entry = journal.NewEntry(member, character, kind, reason, changes=changes, xp=refund)
    journal.write(member.rules, entry)
