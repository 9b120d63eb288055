from collections.abc import Callable
from dataclasses import dataclass

from characters.models import Character
from chronicles.core.web.pages import to
from chronicles.models import GameDate, Member


@dataclass(frozen=True)
class Job:
    """Who is printing, and whom."""

    member: Member
    characters: list[Character]
    game: GameDate | None
    public: Callable[[str], str]  # a path as a URL that works on a phone

    def link(self, name: str, *args: object) -> str:
        return self.public(to(self.member, name, *args))
