"""A drink that is taken at a game costs its donor a Rouse check, once it is confirmed."""

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.services import enforce, service
from chronicles.models import Member, Role
from conflicts.models import Scene
from conflicts.queries.sight import present_in
from conflicts.queries.situation import is_tonight
from conflicts.queries.states import force_on
from conflicts.services.beast import rouse_check
from conflicts.services.consequences import follow
from conflicts.services.trackers import log_move
from disciplines.models import Drink
from disciplines.services import drinks
from rulebook.play import harm
from rulebook.play.moves import Move


def _are_together(member: Member, drinker: Character, donor: Character) -> bool:
    """As far as the member knows."""
    scenes = Scene.objects.visible_to(member).open().filter(presences__character=drinker.pk)
    return any(present_in(member, x).filter(pk=donor.pk).exists() for x in scenes)


def _charge_donor(member: Member, drink: Drink, failed: bool | None, override: str) -> None:
    # Trackers have been reset since an earlier night.
    is_due = drink.at_game and is_tonight(member, drink.created_at)
    counters = drink.donor.counters(member.rules)
    if not (is_due and drink.status == Drink.Status.CONFIRMED and "hunger" in counters):
        return
    # Nobody chooses to be robbed, so Hunger 5 stops only a willing donor.
    broken = () if drink.secret else harm.check_rouse(drink.donor.name, counters)
    overruling = enforce(member, broken, override)
    cost = rouse_check(member, drink.donor, failed)
    if "tally" in cost:
        what = _("%(donor)s gave %(drinker)s a drink")
    elif cost["hunger"]:
        what = _("%(donor)s gave %(drinker)s a drink, and failed the Rouse check")
    else:
        what = _("%(donor)s gave %(drinker)s a drink, and passed the Rouse check")
    what %= {"donor": drink.donor, "drinker": drink.drinker}
    deed = log_move(member, drink.donor, Move(steps=cost), what, overruling)
    follow(deed, drink.donor, force_on(member.rules, drink.donor), "rouse")
    drink.deed_number = deed.serial
    drink.save(update_fields=["deed_number"])


@service(Role.PLAYER)
def log_drink(
    member: Member,
    drinker: Character,
    donor: Character,
    discipline: str = "",
    secret: bool = False,
    override: str = "",
    at_game: bool | None = None,
    failed: bool | None = None,
) -> Drink:
    """Unless `at_game` says otherwise, it is at a game if the two share a scene."""
    if at_game is None:
        at_game = _are_together(member, drinker, donor)
    at_game = at_game and member.rules.ruleset.fuel == "hunger"
    drink = drinks.log_drink(member, drinker, donor, discipline, secret, override, at_game)
    _charge_donor(member, drink, failed, override)
    return drink


@service(Role.PLAYER)
def confirm_drink(
    member: Member,
    drink: Drink,
    override: str = "",
    shown: str | None = None,
    failed: bool | None = None,
) -> Drink:
    """`failed` is None unless the check was thrown by hand."""
    drink = drinks.confirm_drink(member, drink, override, shown)
    _charge_donor(member, drink, failed, override)
    return drink
