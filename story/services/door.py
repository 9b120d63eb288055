from characters.models import Attendance, Character, Status
from characters.services.games import check_in, undo_check_in
from chronicles.core.services import reload_visible, service
from chronicles.models import GameDate, Member, Role
from conflicts.models import StatusChange
from conflicts.services.status import set_status


@service(Role.STORYTELLER)
def welcome(
    member: Member,
    game: GameDate,
    character: Character,
    override: str = "",
    shown: str | None = None,
) -> Attendance:
    """Checks her in. A visitor who retired at an earlier night's end comes back into play."""
    character = reload_visible(Character.objects.open_to(member), character)
    is_returning = character.visitor and character.status == Status.RETIRED
    if is_returning and not character.attendance.filter(game=game.pk).exists():
        set_status(member, character, Status.ACTIVE)
    return check_in(member, game, character, override, shown)


@service(Role.STORYTELLER)
def undo_welcome(member: Member, game: GameDate, character: Character, override: str = "") -> None:
    """A visitor who came back for this game alone is retired again."""
    character = reload_visible(Character.objects.open_to(member), character)
    was_here = character.attendance.filter(game=game.pk).exists()
    undo_check_in(member, game, character, override)
    if not (was_here and character.visitor and character.is_active):
        return
    back = StatusChange.objects.filter(character=character).order_by("created_at").last()
    if back and back.before == Status.RETIRED:
        has_come_since = character.attendance.filter(created_at__gte=back.created_at).exists()
        if not has_come_since:
            set_status(member, character, Status.RETIRED)
