"""Matching a player's name in a file to a member."""

import re
from functools import cached_property

from chronicles.models import Member, User
from exchange.reading.cells import is_nothing, tidy
from rulebook.core.words import fold

MAX_NAME = 60  # letters, as in Member.known_as
STAFF = re.compile(r"(?i:\b([ns]pcs?|storytellers?|narrators?|staff)\b)|\b(STs?|GMs?)\b(?!\. )")
PLACEHOLDERS = {"st", "gm", "tbd", "tba", "tbc", "todo", "unknown", "unassigned", "unclaimed"}
PLACEHOLDERS |= {"open", "vacant", "available", "nobody", "noone", "noplayer", "none", "na", "x"}
PLACEHOLDERS |= {"tobedecided", "tobedetermined", "tobeconfirmed", "pending", "cast", "crew"}


def names_nobody(cell: str) -> bool:
    """Such as “ST NPC”, “TBD” or “?”."""
    letters = "".join(filter(str.isalpha, fold(cell)))
    return not letters or is_nothing(cell) or letters in PLACEHOLDERS or bool(STAFF.search(cell))


class Players:
    """One who has no account here is a member with no user, whose characters are unclaimed."""

    def __init__(self, member: Member) -> None:
        self.chronicle_id = member.chronicle_id
        self.new = list[Member]()
        self.member = member
        awaited = member.chronicle.members.filter(user=None, left_at=None)
        self.awaited = {fold(x.known_as): x for x in awaited if member.is_storyteller}

    @cached_property
    def present(self) -> dict[str, Member]:
        return {x.user.handle: x for x in Member.objects.visible_to(self.member) if x.user}

    def named(self, name: str) -> Member | None:
        """Unsaved, and listed in `new`, if nobody has that name. None means the storytellers."""
        name = tidy(name)[:MAX_NAME]
        if present := self.present.get(User.handle_of(name)):
            return present
        if names_nobody(name):
            return None
        if fold(name) not in self.awaited:
            self.new.append(Member(chronicle_id=self.chronicle_id, known_as=name))
            self.awaited[fold(name)] = self.new[-1]
        return self.awaited[fold(name)]
