from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from characters.models import Attendance, Character, Status
from characters.services.games import arriving, check_in, undo_check_in
from chronicles.core.moments import earlier
from chronicles.core.services import reload_visible, service
from chronicles.models import GameDate, Member, Permission
from conflicts.models import StatusChange
from conflicts.services.status import record_status
from story.queries.door import fees_of


@service(Permission.WORK_DOOR)
def welcome(
    member: Member,
    game: GameDate,
    character: Character,
    override: str = "",
    shown: str | None = None,
    at: datetime | None = None,
) -> Attendance:
    """Checks her in. A visitor who retired at an earlier night's end comes back into play."""
    character = arriving(member, character)
    is_returning = character.visitor and character.status == Status.RETIRED
    if is_returning and not character.attendance.filter(game=game.pk).exists():
        record_status(member, character, Status.ACTIVE, at=earlier(member, at))
    return check_in(member, game, character, override, shown, at)


@service(Permission.WORK_DOOR)
def undo_welcome(member: Member, game: GameDate, character: Character, override: str = "") -> None:
    """A visitor who came back for this game alone is retired again."""
    character = arriving(member, character)
    was_here = character.attendance.filter(game=game.pk).exists()
    undo_check_in(member, game, character, override)
    if not (was_here and character.visitor and character.is_active):
        return
    back = StatusChange.objects.filter(character=character).order_by("created_at").last()
    if back and back.before == Status.RETIRED:
        has_come_since = character.attendance.filter(created_at__gte=back.created_at).exists()
        if not has_come_since:
            record_status(member, character, Status.RETIRED)


@service(Permission.WORK_DOOR)
def tick_paid(member: Member, game: GameDate, character: Character, paid: bool = True) -> None:
    """For her player, or for a visitor who has none here. No money passes through Seneschal."""
    game = reload_visible(member.chronicle.games.all(), game)
    character = arriving(member, character)
    if character.is_storytellers:
        raise ValidationError({"character": _("Nobody pays for a storyteller character.")})
    fees = fees_of(game, character)
    if not paid:
        fees.delete()
    elif not fees.exists():
        visitor = None if character.player_id else character
        game.fees.create(member=character.player, visitor=visitor, by=member)


@service(Permission.WORK_DOOR)
def tick_newcomer_paid(member: Member, game: GameDate, newcomer: Member, paid: bool = True) -> None:
    game = reload_visible(member.chronicle.games.all(), game)
    present = Member.objects.present().filter(chronicle=member.chronicle_id)
    newcomer = reload_visible(present, newcomer)  # her sheet may have been approved meanwhile
    if newcomer == member and not member.is_storyteller:
        raise PermissionDenied(_("Somebody else must mark you as paid."))
    if paid:
        game.fees.get_or_create(member=newcomer, defaults={"by": member})
    else:
        game.fees.filter(member=newcomer).delete()
