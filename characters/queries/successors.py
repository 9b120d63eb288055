"""Who follows a dead character, and with how much of her XP."""

from django.db.models import Q, QuerySet

from characters.models import Character, Status
from characters.models.character import UNAPPROVED
from characters.queries.ledger import balance
from chronicles.models import Member
from rulebook.learning.creation import may_succeed, share_of
from rulebook.rulesets.rules import Rules


def predecessor_for(heir: Character) -> Character | None:
    """The one that staff chose, or else her player's last to die with nobody yet to follow.

    One who was imported as dead has no date, and is passed over.
    """
    if heir.predecessor and heir.predecessor.is_dead:
        return heir.predecessor
    if not heir.player_id:
        return None
    dead = Character.objects.filter(player=heir.player_id, status=Status.DEAD, successor=None)
    dated = dead.exclude(died_on=None).order_by("-died_on", "-created_at")
    alike_first = sorted(dated, key=lambda x: x.creature != heir.creature)
    return next((x for x in alike_first if may_succeed(x.sheet, heir.sheet)), None)


def possible_heirs(member: Member, dead: Character) -> QuerySet[Character]:
    """Any player's character, in play or in the making, who follows nobody else that is dead."""
    found = Character.objects.open_to(member).filter(status__in=(Status.ACTIVE, *UNAPPROVED))
    found = found.filter(player__isnull=False, visitor=False, rewrite_of=None)
    return found.filter(Q(predecessor=dead) | ~Q(predecessor__status=Status.DEAD))


def heir_of(dead: Character) -> Character | None:
    return Character.objects.filter(predecessor=dead).first()


def share_from(rules: Rules, dead: Character | None) -> int:
    if not (dead and dead.is_dead and dead.death_confirmed and rules.house.carry_over):
        return 0
    return share_of(rules, balance(dead).earned)


def unconfirmed_deaths(member: Member) -> QuerySet[Character]:
    """Those that a player has recorded, where a share waits on them."""
    dead = Character.objects.open_to(member).filter(status=Status.DEAD, death_confirmed=False)
    return dead.exclude(died_on=None) if member.rules.house.carry_over else dead.none()
