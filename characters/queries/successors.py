"""Who follows a dead character, and with how much of her XP."""

from django.db.models import QuerySet

from characters.models import Character, Status
from characters.queries.ledger import balance
from chronicles.models import Member
from rulebook.learning.creation import share_of
from rulebook.rulesets.rules import Rules


def predecessor_for(heir: Character) -> Character | None:
    """Her player's last to die with nobody yet to follow. One imported as dead has no date."""
    if not heir.player_id:
        return None
    dead = Character.objects.filter(player=heir.player_id, status=Status.DEAD, successor=None)
    return dead.exclude(died_on=None).order_by("died_on", "created_at").last()


def share_from(rules: Rules, dead: Character | None) -> int:
    if not (dead and dead.is_dead and dead.death_confirmed and rules.house.carry_over):
        return 0
    return share_of(rules, balance(dead).earned)


def unconfirmed_deaths(member: Member) -> QuerySet[Character]:
    """Those that a player has recorded, where a share waits on them."""
    dead = Character.objects.open_to(member).filter(status=Status.DEAD, death_confirmed=False)
    return dead.exclude(died_on=None) if member.rules.house.carry_over else dead.none()
