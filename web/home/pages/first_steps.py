"""The way from an empty chronicle to its first game, for staff's Home."""

from django.db.models import Exists

from characters.models import Character
from chronicles.models import Chronicle, Member, Role
from story.queries.events import games_held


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
