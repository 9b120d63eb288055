"""Bringing an older export up to date, as the data migrations do for a database.

Each step runs on the records just loaded. `Records` has filled in any column that the file lacks.
"""

from collections.abc import Callable

from characters.models import Status
from chronicles.models import Member
from conflicts.services.status import apply_old_deaths
from larp.files.players import Players


def _give_named_players_a_member(member: Member) -> None:
    """Version 1 kept the name of a player with no account under the sheet's details."""
    players = Players(member)
    players.present = {}  # a file never hands a sheet to an account by a name in its details
    named = member.chronicle.characters.filter(player=None, details__has_key="Player")
    for character in named.exclude(status=Status.WITHDRAWN):
        if player := players.named(character.details["Player"]):
            player.save()
            character.player = player
            del character.details["Player"]
            character.save(update_fields=["player", "details"])


# By the last version that needs them.
STEPS: dict[int, list[Callable[[Member], None]]] = {
    1: [_give_named_players_a_member, apply_old_deaths]
}


def upgrade(member: Member, version: int) -> None:
    for last, steps in sorted(STEPS.items()):
        if version <= last:
            for step in steps:
                step(member)
