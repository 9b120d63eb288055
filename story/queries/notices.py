"""Who gets a notice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Annotated, Self
from uuid import UUID

import pydantic
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.roster import having
from chronicles.models import Member, Role
from disciplines.models import DowntimeAction
from disciplines.queries import summaries
from rulebook.character.sheet import trait_name
from story.models import Delivery, Group, Membership, Notice
from story.queries.events import LAST_NIGHT_ENDS, tonight

MAX_NAMED = 200


class Audience(pydantic.BaseModel, extra="forbid"):
    everyone: bool = False
    characters: list[UUID] = []
    groups: list[UUID] = []
    game: UUID | None = None
    having: dict[str, Annotated[int, pydantic.Field(ge=1, le=10)]] = {}
    has: Annotated[str, pydantic.Field(max_length=200)] = ""  # in words, as the roster reads them

    @pydantic.model_validator(mode="after")
    def check_one_rule(self) -> Self:
        if len(self.stored()) != 1:
            raise ValueError(_("Choose whom it goes to, by exactly one rule."))
        return self

    def stored(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_defaults=True)


@dataclass(frozen=True)
class Recipients:
    characters: list[Character]
    members: list[Member]  # who have no character in play

    def lines(self) -> list[str]:
        """For `chronicles.core.shown`."""
        names = [*map(str, self.characters), *map(str, self.members)]
        return names if len(names) <= MAX_NAMED else [_("%(n)d recipients") % {"n": len(names)}]

    def __len__(self) -> int:
        return len(self.characters) + len(self.members)


def recipients(member: Member, to: Audience) -> Recipients:
    """As things stand now. For staff."""
    found, members = Character.objects.open_to(member).active(), []
    if to.everyone:
        found = found.filter(player__isnull=False, player__left_at=None)
        players = Member.objects.visible_to(member).filter(Q(role=Role.PLAYER) | Q(playing=True))
        members = list(players.exclude(pk__in=found.values("player")).order_by("user__handle"))
    elif to.characters:
        found = found.filter(pk__in=to.characters)
    elif to.groups:
        found = found.filter(
            pk__in=Membership.objects.filter(group__in=to.groups).values("character")
        )
    elif to.game:
        found = found.filter(attendance__game=to.game)
    else:
        found = having(member.rules, found, to.has, to.having)
    return Recipients(list(found.only("name", "player")), members)


def audience_in_words(member: Member, notice: Notice) -> str:
    to = Audience.model_validate(notice.audience)
    if to.everyone:
        return _("Everybody")
    if to.game:
        game = member.chronicle.games.filter(pk=to.game).first()
        return _("Those who came to %(game)s") % {"game": game or _("a game that was removed")}
    if to.groups:
        names = Group.objects.visible_to(member).filter(pk__in=to.groups)
        return _("The members of %(names)s") % {"names": ", ".join(map(str, names)) or "—"}
    if to.characters:
        return _("Characters chosen by name")
    traits = (f"{trait_name(member.rules, x)} {dots}" for x, dots in to.having.items())
    return _("Whoever has %(traits)s") % {"traits": to.has or ", ".join(traits)}


def slips_for(member: Member, characters: Sequence[Character]) -> QuerySet[Delivery]:
    """The rumours that these have been sent since the last game."""
    found = Delivery.objects.filter(character__in=characters, notice__rumour=True).remembered()
    if last := member.chronicle.games.filter(date__lt=tonight(member)).first():
        midnight = datetime.combine(last.date + timedelta(1), time.min, member.chronicle.zone)
        found = found.filter(notice__sent_at__gte=midnight + LAST_NIGHT_ENDS)
    return found.select_related("notice", "character").order_by("character", "notice__sent_at")


def held_for(
    member: Member, characters: Iterable[Character | UUID] | None
) -> tuple[QuerySet[DowntimeAction], QuerySet[Notice]]:
    """Notices go out only with everybody's answers."""
    answers = DowntimeAction.objects.visible_to(member).held()
    notices = Notice.objects.visible_to(member).held().order_by("created_at", "id")
    if characters is None:
        return answers, notices
    return answers.filter(character__in=characters), notices.none()


def reaches_anybody(member: Member, notice: Notice) -> bool:
    return bool(recipients(member, Audience.model_validate(notice.audience)))


def held_lines(
    member: Member, answers: QuerySet[DowntimeAction], notices: QuerySet[Notice]
) -> list[str]:
    told = (f"{x.kind_name} ({audience_in_words(member, x)}): {x.text}" for x in notices)
    return [*summaries.of_held(answers), *told]


@dataclass(frozen=True)
class Heard:
    """All that a player is told of a notice."""

    id: UUID
    text: str
    rumour: bool
    kind_name: str
    sent_at: datetime | None
    read: bool


def heard(notice: Notice, read: bool = False) -> Heard:
    return Heard(notice.pk, notice.text, notice.rumour, notice.kind_name, notice.sent_at, read)


def as_heard(member: Member, notices: Sequence[Notice]) -> list[Heard]:
    waiting = Delivery.objects.to(member).filter(notice__in=notices, read_at=None)
    unread = set(waiting.values_list("notice", flat=True))
    return [heard(x, x.pk not in unread) for x in notices]
