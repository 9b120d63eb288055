"""Who gets a notice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Annotated, Self
from uuid import UUID

import pydantic
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.roster import having
from chronicles.models import Member
from disciplines.models import DowntimeAction
from disciplines.queries import summaries
from rulebook.character.sheet import trait_name
from story.models import Delivery, Group, Membership, Notice, Rsvp
from story.queries.events import LAST_NIGHT_ENDS, tonight

MAX_NAMED = 200


class Audience(pydantic.BaseModel, extra="forbid"):
    """Everybody, or whoever fits any of the other rules."""

    everyone: bool = False
    characters: list[UUID] = []
    groups: list[UUID] = []
    game: UUID | None = None
    coming: UUID | None = None  # a game to which they have said yes
    having: dict[str, Annotated[int, pydantic.Field(ge=1, le=10)]] = {}
    has: Annotated[str, pydantic.Field(max_length=200)] = ""  # in words, as the roster reads them

    @pydantic.model_validator(mode="after")
    def check_rules(self) -> Self:
        if not self.stored():
            raise ValueError(_("Choose whom it goes to."))
        if self.everyone and len(self.stored()) > 1:
            raise ValueError(_("Choose either everybody or only some, and not both."))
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
    found = Character.objects.open_to(member).active()
    members = []
    if to.everyone:
        found = found.filter(player__isnull=False, player__left_at=None)
        players = Member.objects.visible_to(member).players()
        players = players.exclude(pk__in=players.past_guests().values("pk"))
        members = list(players.exclude(pk__in=found.values("player")).order_by("user__handle"))
    else:
        fits = Q(pk__in=to.characters)
        if to.groups:
            fits |= Q(pk__in=Membership.objects.filter(group__in=to.groups).values("character"))
        if to.game:
            fits |= Q(pk__in=found.filter(attendance__game=to.game).values("pk"))
        if to.coming:
            yes = Rsvp.objects.filter(game=to.coming, answer=Rsvp.Answer.YES).values("member")
            coming = Member.objects.visible_to(member).filter(pk__in=yes)
            fits |= Q(player__in=coming.values("pk"))
            playing = found.filter(player__isnull=False).values("player")
            members = list(coming.players().exclude(pk__in=playing).order_by("user__handle"))
        if to.has or to.having:
            fits |= Q(pk__in=having(member.rules, found, to.has, to.having).values("pk"))
        found = found.filter(fits)
    return Recipients(list(found.only("name", "player")), members)


def traits_in_words(member: Member, to: Audience) -> str:
    rated = (f"{trait_name(member.rules, x)} {dots}" for x, dots in to.having.items())
    return "; ".join(filter(None, (to.has, *rated)))


def _rules_in_words(member: Member, to: Audience) -> Iterator[str]:
    if to.everyone:
        yield _("Everybody")
    if to.characters:
        yield _("Characters chosen by name")
    if to.groups:
        names = Group.objects.visible_to(member).filter(pk__in=to.groups)
        yield _("The members of %(names)s") % {"names": ", ".join(map(str, names)) or "—"}
    if to.game:
        game = member.chronicle.games.filter(pk=to.game).first()
        yield _("Those who came to %(game)s") % {"game": game or _("a game that was removed")}
    if to.coming:
        game = member.chronicle.games.filter(pk=to.coming).first()
        yield _("Those who are coming to %(game)s") % {"game": game or _("a game that was removed")}
    if traits := traits_in_words(member, to):
        yield _("Whoever has %(traits)s") % {"traits": traits}


def audience_in_words(member: Member, notice: Notice) -> str:
    return " + ".join(_rules_in_words(member, Audience.model_validate(notice.audience)))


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
