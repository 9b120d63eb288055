from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import enforce, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from disciplines.models import Drink
from disciplines.queries.evidence import known_drinks
from disciplines.services import notifications
from disciplines.services.deciding import already_decided, check_undecided, decide, note_overruling
from rulebook.core.words import no_such
from rulebook.learning.checks import check_active, check_donor, check_not_own


@service(Role.PLAYER)
def log_drink(
    member: Member,
    drinker: Character,
    donor: Character,
    discipline: str = "",
    secret: bool = False,
    override: str = "",
    at_game: bool = False,
) -> Drink:
    """The donor's sheet is not looked at until the drink is confirmed, or players could read it."""
    drinker = reload_visible(Character.objects.visible_to(member), drinker)
    donor = reload_visible(Character.objects.visible_to(member), donor)
    if not drinker.is_open_to(member):
        raise PermissionDenied
    if drinker == donor:
        raise ValidationError({"donor": _("Choose somebody other than the drinker.")})
    if discipline and discipline not in member.rules.disciplines:
        raise ValidationError({"discipline": no_such(discipline)})
    broken = [x for one in (drinker, donor) for x in check_active(one.name, one.is_active)]
    drink = Drink(
        chronicle_id=member.chronicle_id,
        drinker=drinker,
        donor=donor,
        discipline=discipline,
        secret=secret,
        at_game=at_game,
        by=member,
    )
    note_overruling(drink, enforce(member, broken, override))
    drink.save()
    if member.is_storyteller and not drinker.is_played_by(member):
        return confirm_drink(member, drink, override)
    notifications.drink_logged(member, drink)
    return drink


def is_donors_player(member: Member, drink: Drink) -> bool:
    return drink.donor.is_played_by(member) and not drink.secret


def _check_shown(member: Member, drink: Drink, shown: str | None) -> None:
    if shown is not None:
        check_shown(shown, known_drinks(member, [drink])[0].summary)


def _to_decide(member: Member, drink: Drink) -> Drink:
    drink = reload_visible(Drink.objects.visible_to(member), drink)
    if not is_donors_player(member, drink):
        member.require(Role.STORYTELLER)
    check_undecided(drink)
    return drink


@service(Role.PLAYER)
def confirm_drink(
    member: Member, drink: Drink, override: str = "", shown: str | None = None
) -> Drink:
    drink = _to_decide(member, drink)
    _check_shown(member, drink, shown)
    own = drink.drinker.is_played_by(member) and not is_donors_player(member, drink)
    broken = [*check_not_own(own), *check_donor(member.rules, drink.donor.sheet, drink.discipline)]
    note_overruling(drink, enforce(member, broken, override))
    decide(member, drink, Drink.Status.CONFIRMED)
    return drink


@service(Role.PLAYER)
def decline_drink(member: Member, drink: Drink) -> Drink:
    drink = _to_decide(member, drink)
    decide(member, drink, Drink.Status.DECLINED)
    return drink


@service(Role.PLAYER)
def withdraw_drink(member: Member, drink: Drink, shown: str | None = None) -> Drink:
    """Once it is confirmed it counts toward a bond, so only a storyteller can strike it out."""
    drink = reload_visible(Drink.objects.visible_to(member), drink)
    if not drink.drinker.is_open_to(member):
        raise PermissionDenied
    if drink.status == Drink.Status.CONFIRMED and member.is_storyteller:
        if not Drink.objects.unused().filter(pk=drink.pk).exists():
            raise Conflict(_("A dot uses this drink. Reject or undo that first."))
    elif drink.status != Drink.Status.PENDING:
        raise already_decided(drink)
    _check_shown(member, drink, shown)
    decide(member, drink, Drink.Status.WITHDRAWN)
    return drink


def take_back_confirmation(member: Member, drink: Drink) -> None:
    """It waits again, unless it was logged and confirmed in one go."""
    if drink.by_id == drink.decided_by_id and not drink.drinker.is_played_by(drink.by):
        decide(member, drink, Drink.Status.WITHDRAWN)
        return
    drink.status = Drink.Status.PENDING
    drink.decided_by = None
    drink.decided_at = None
    drink.save()
    notifications.undecided(drink)
