from characters.models import Attendance, Character, Status
from characters.services.games import check_in
from chronicles.core.services import reload_visible, service
from chronicles.models import GameDate, Member, Role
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
