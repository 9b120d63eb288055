"""The way from an empty chronicle to its first game, for staff's Home."""

from django.db.models import Exists
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Chronicle, Member, Role
from chronicles.services.members import hide_first_steps
from story.queries.events import games_held
from web.common import pages


def first_steps(member: Member) -> dict[str, bool]:
    """Which steps are done. There are none once a game has been held."""
    chronicle = member.chronicle
    done = (
        Chronicle.objects.filter(~Exists(games_held(member)), pk=chronicle.pk)
        .values(
            has_characters=Exists(Character.objects.filter(chronicle=chronicle).active()),
            has_players=Exists(chronicle.members.present().filter(role=Role.PLAYER)),
            has_game=Exists(chronicle.games.all()),
        )
        .first()
    )
    if not done:
        return {}
    # Reading the defaults leaves no trace, so putting a character in play accepts them.
    changed = any(value != {} for value in chronicle.house_rules.values())
    return {
        "rules": changed or done["has_characters"],
        "characters": done["has_characters"],
        "players": done["has_players"],
        "game": done["has_game"],
    }


@pages.button(Role.STORYTELLER)
def hide_or_show(request: HttpRequest, member: Member) -> HttpResponse:
    hidden = "show" not in request.POST
    hide_first_steps(member, hidden)
    message = _("Hidden. You can bring the first steps back from More.") if hidden else ""
    return pages.done(request, message, to(member, "home"))
