"""Status, titles, and the clan that a character declares."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import F
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.services import enforce, log, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from rulebook.core.words import no_such
from rulebook.story.boons import MAX_TITLE, MAX_TITLES, check_impartial
from story.queries.court import at_court, standing_shown
from story.queries.groups import rules_on_court
from story.services.boons import capacity_of, log_overruling


@service(Role.PLAYER)
def set_standing(
    member: Member,
    character: Character,
    court_status: int | None = None,
    titles: Sequence[str] | None = None,
    reason: str = "",
    override: str = "",
    shown: str | None = None,
) -> Character:
    """Whichever of the two is left out stays as it was."""
    character = reload_visible(Character.objects.visible_to(member), character)
    if not rules_on_court(member):
        raise PermissionDenied(_("Only the Harpy or a storyteller sets status and titles."))
    own = character.is_played_by(member)
    if not (member.is_storyteller or own or character.is_publicly_known):
        raise PermissionDenied(_("The court does not know this character."))
    log_overruling(member, enforce(member, check_impartial(own), override), character)
    check_shown(shown, standing_shown(character))
    before = (character.court_status, character.titles)
    if titles is not None:
        character.titles = list(dict.fromkeys(" ".join(x.split()) for x in titles if x.strip()))
    if len(character.titles) > MAX_TITLES or any(len(x) > MAX_TITLE for x in character.titles):
        message = _("Keep to %(titles)d titles of %(letters)d letters.")
        raise ValidationError({"titles": message % {"titles": MAX_TITLES, "letters": MAX_TITLE}})
    character.court_status = before[0] if court_status is None else court_status
    if (character.court_status, character.titles) != before:
        character.save(update_fields=["court_status", "titles"])
        character.status_rulings.create(
            court_status=character.court_status,
            titles=character.titles,
            reason=reason.strip(),
            capacity=capacity_of(member),
            by=member,
        )
    return character


@service(Role.PLAYER)
def declare_clan(member: Member, character: Character, clan: str) -> Character:
    """Any clan, or none: nothing checks it against her sheet."""
    character = reload_visible(Character.objects.visible_to(member), character)
    if not character.is_open_to(member):
        raise PermissionDenied
    if clan and clan not in member.rules.clans:
        raise ValidationError({"declared_clan": no_such(clan)})
    character.declared_clan = clan
    character.save(update_fields=["declared_clan"])
    return character


@service(Role.STORYTELLER)
def declare_true_clans(member: Member) -> int:
    """For the vampires of the cast who have declared none."""
    silent = at_court(member).filter(declared_clan="", creature="vampire").exclude(clan="")
    if count := silent.only("chronicle", "player").update(declared_clan=F("clan")):
        log(member, _("declared the true clans of %(n)d characters"), n=count)
    return count
