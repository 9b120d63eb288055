"""Moving in: a player fills all the gaps of her sheet at once, and staff approve them together."""

from collections.abc import Mapping
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Kind, News
from characters.queries import story
from characters.services import inbox, journal
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict, Refused
from chronicles.core.services import enforce, reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from disciplines.models import GapRequest
from disciplines.queries.buyer import Buyer
from disciplines.queries.gaps import GapCase, may_have_gaps, untold, waiting_gaps
from disciplines.services import notifications
from disciplines.services.deciding import note_overruling
from disciplines.services.learning import grant, new_request
from rulebook.learning.gaps import FOR_NOTHING, fill_gaps
from rulebook.learning.prices import Purchase

MAX_ANSWERS = 100


@service(Role.PLAYER)
def send_gaps(
    member: Member,
    character: Character,
    traits: Mapping[str, int],
    told: story.Story,
    names: Mapping[str, str] | None = None,
) -> GapRequest:
    """It replaces whatever was sent before."""
    rules = member.rules
    character = reload_visible(Character.objects.open_to(member), character)
    if not may_have_gaps(character):
        raise Conflict(_("Only this club’s characters who are in play have gaps to fill in."))
    if len(traits) > MAX_ANSWERS:
        raise ValidationError(_("Keep to %(most)d or fewer.") % {"most": MAX_ANSWERS})
    told = {part: story.tidied(text) for part, text in told.items() if story.tidied(text)}
    if written := told.keys() - untold(rules, character):
        message = _("Only a storyteller can change this now.")
        raise ValidationError(dict.fromkeys(written, message))
    filled = fill_gaps(rules, character.sheet, traits)
    # A request that is waiting may have taken one of the gaps.
    if (
        refusals := filled.refusals
        or fill_gaps(rules, Buyer(rules, character).sheet, traits).refusals
    ):
        raise Refused(refusals)
    if filled.sheet == character.sheet and not told:
        raise ValidationError(_("Choose or write something first."))
    journal.check_sheet(rules, filled.sheet)
    fields = {"by": member, "traits": traits, "names": names or {}, "story": told, "note": ""}
    request, _is_new = GapRequest.objects.update_or_create(
        chronicle=member.chronicle, character=character, defaults=fields
    )
    notifications.staff(member)
    return request


@service(Role.PLAYER)
def withdraw_gaps(member: Member, character: Character) -> None:
    character = reload_visible(Character.objects.open_to(member), character)
    deleted, _by_model = GapRequest.objects.filter(character=character).delete()
    if not deleted:
        raise Conflict(_("This is no longer waiting."))


def _waiting_case(member: Member, character: Character, shown: str | None) -> GapCase:
    character = reload_visible(Character.objects.open_to(member), character)
    if not (request := waiting_gaps(member).filter(character=character).first()):
        raise Conflict(_("This is no longer waiting."))
    case = GapCase(member, request)
    check_shown(shown, case.summary)
    return case


@service(Role.STORYTELLER)
def return_gaps(
    member: Member, character: Character, reason: str, shown: str | None = None
) -> GapRequest:
    request = _waiting_case(member, character, shown).request
    request.note = required(reason)
    request.save(update_fields=["note"])
    text = _("What you filled in was sent back: %(why)s") % {"why": request.note}
    notifications.sheet_decided(member, request.character, text)
    return request


def _approve(member: Member, case: GapCase, override: str = "") -> Character:
    """Powers and the like become ordinary approved requests, which can be audited and undone."""
    character = case.character
    filled = case.filled
    if filled.refusals:
        raise Conflict(" ".join(x.message for x in filled.refusals))
    overruling = enforce(member, case.own, override)
    if changes := character.sheet.changes_to(character.sheet.with_ratings(filled.choices)):
        facts = {"from_details": True}  # she was made with these, so a rewrite starts from them
        entry = journal.NewEntry(
            member, character, Kind.OPENING, _("Filled in"), overruling, 0, changes, facts
        )
        journal.write(member.rules, entry)
    for trait in filled.purchases:
        purchase = Purchase(trait, name=case.request.names.get(trait, ""))
        request = new_request(case.request.by, character, purchase, FOR_NOTHING)
        note_overruling(request, overruling)
        inbox.withdraw(grant(member, request).pk, News.Kind.DECISION)  # one message says it all
    if case.told:
        character = edit_character(member, character, case.told)
    case.request.delete()
    notifications.sheet_decided(member, character, _("What you filled in is approved"))
    return character


@service(Role.STORYTELLER)
def approve_gaps(
    member: Member, character: Character, override: str = "", shown: str | None = None
) -> Character:
    return _approve(member, _waiting_case(member, character, shown), override)


@service(Role.STORYTELLER)
def approve_all_gaps(member: Member, shown: Mapping[UUID, str | None]) -> dict[Character, str]:
    """`shown` is by character. Each maps to why she was left, or to nothing if she was approved."""
    outcomes = {}
    for character in Character.objects.open_to(member).filter(pk__in=shown):
        try:
            case = _waiting_case(member, character, shown[character.pk])
        except Conflict as error:
            outcomes[character] = str(error)
            continue
        if remarks := [*case.obstacles, *case.flags]:
            outcomes[character] = remarks[0].message
        else:
            outcomes[_approve(member, case)] = ""
    return outcomes
