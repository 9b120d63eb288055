from datetime import date, datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.db.models import ProtectedError
from django.http import Http404
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.functional import lazy
from django.utils.translation import gettext as _

from characters.models import Attendance, Character, Entry, News
from characters.models.character import EVER_IN_PLAY, OF_PLAYERS
from characters.queries.ledger import awarded_in_month, balance
from characters.services import inbox, journal
from characters.services.awards import award_entry, take_back
from chronicles.core import discord
from chronicles.core.errors import Conflict
from chronicles.core.links import to
from chronicles.core.moments import earlier
from chronicles.core.services import enforce, log, reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import GameDate, Member, Permission, Role
from rulebook.core.xp import number
from rulebook.learning.awards import room_under_cap
from rulebook.learning.checks import check_active, check_not_own

HELPERS_UNDO = timedelta(days=1)  # enough for a slip, and not for taking away old XP
IN_CALENDAR = ("name", "date", "start_time", "end_time", "venue", "description")
WHEN_AND_WHERE = ("date", "start_time", "venue")


def _save(game: GameDate) -> GameDate:
    game.name = required(game.name, "name")
    if game.end_time and not game.start_time:
        raise ValidationError({"start_time": _("Give the time at which it starts, too.")})
    game.save()
    return game


def _is_to_come(member: Member, day: date) -> bool:
    return day >= timezone.localdate(timezone=member.chronicle.zone)


def _headline(game: GameDate, kind: News.Kind) -> str:
    words = {
        News.Kind.GAME: _("New game: %s"),
        News.Kind.GAME_MOVED: _("Game moved: %s"),
        News.Kind.GAME_CANCELLED: _("Game cancelled: %s"),
    }
    start = f"{game.start_time:%H:%M}" if game.start_time else ""
    facts = (game.name, date_format(game.date, _("l j F Y")), start, game.venue)
    return words[kind] % ", ".join(filter(None, facts))


def _announce(member: Member, game: GameDate, kind: News.Kind) -> None:
    text = lazy(_headline, str)(game, kind)
    is_on = kind != News.Kind.GAME_CANCELLED
    present = member.chronicle.members.present()
    everybody = present.exclude(pk__in=present.past_guests().values("pk"))
    readers = everybody.values_list("pk", flat=True)
    inbox.tell(member, kind, game.pk if is_on else None, members=readers, text=text)
    path = to(member, "game", game.pk) if is_on else to(member, "games")
    discord.announce(member, str(text), path)


@service(Role.STORYTELLER)
def schedule_game(
    member: Member, /, name: str, date: date, xp: int = 0, **fields: object
) -> GameDate:
    log(member, _("scheduled %(name)s for %(date)s"), name=name, date=date)
    game = _save(GameDate(chronicle=member.chronicle, name=name, date=date, xp=xp, **fields))
    if _is_to_come(member, date):
        _announce(member, game, News.Kind.GAME)
    return game


@service(Role.STORYTELLER)
def change_game(member: Member, /, game: GameDate, **fields: object) -> GameDate:
    """Those who are already checked in keep what they were awarded."""
    game = reload_visible(member.chronicle.games.all(), game)
    if any(getattr(game, x) != fields[x] for x in IN_CALENDAR if x in fields):
        game.revision += 1
        game.revised_at = timezone.now()
    is_moved = any(getattr(game, x) != fields[x] for x in WHEN_AND_WHERE if x in fields)
    old_date = game.date
    for field, value in fields.items():
        setattr(game, field, value)
    log(member, _("changed the game %(name)s"), name=game)
    _save(game)
    if is_moved and _is_to_come(member, max(old_date, game.date)):
        inbox.settle(game.pk, News.Kind.GAME, News.Kind.GAME_MOVED)  # they give the old time
        _announce(member, game, News.Kind.GAME_MOVED)
    return game


@service(Role.STORYTELLER)
def remove_game(member: Member, game: GameDate) -> None:
    game = reload_visible(member.chronicle.games.all(), game)
    if game.attendance.exists():
        raise Conflict(_("People are checked in to this game. Undo their check-ins first."))
    log(member, _("removed the game %(name)s"), name=game)
    inbox.withdraw(game.pk, News.Kind.RSVP)
    inbox.settle(game.pk, News.Kind.GAME, News.Kind.GAME_MOVED)
    News.objects.filter(about=game.pk).update(about=None)  # it has no page any more
    if _is_to_come(member, game.date):
        _announce(member, game, News.Kind.GAME_CANCELLED)
    try:
        game.delete()
    except ProtectedError:
        raise Conflict(_("Players have written reports of this game, so it stays.")) from None


def summary(game: GameDate) -> list[str]:
    return [_("%(xp)s XP for attending") % {"xp": number(game.xp)}]


def arriving(member: Member, character: Character) -> Character:
    """Read again, for whoever works the door. A helper leaves her own character to another."""
    character = reload_visible(Character.objects.at_the_door_for(member), character)
    if not member.is_storyteller:
        enforce(member, check_not_own(character.is_played_by(member)))
    return character


def _time_of_award(member: Member, game: GameDate, at: datetime) -> datetime:
    """A check-in that is typed up later, or dated earlier, counts toward the month of the game."""
    begins = datetime.combine(game.date, time.min, member.chronicle.zone)
    ends = datetime.combine(game.date, time.max, member.chronicle.zone)
    return min(max(at, begins), ends, timezone.now())


@service(Permission.WORK_DOOR)
def check_in(
    member: Member,
    game: GameDate,
    character: Character,
    override: str = "",
    shown: str | None = None,
    at: datetime | None = None,
) -> Attendance:
    """Awards the game's XP once, however often it is called, as far as the monthly cap allows."""
    game = reload_visible(member.chronicle.games.all(), game)
    character = arriving(member, character)
    if character.status not in EVER_IN_PLAY:
        raise Http404
    at = earlier(member, at) or timezone.now()
    if first := game.attendance.filter(character=character).first():
        if at < first.created_at:  # another phone saw her sooner
            first.created_at = at
            first.save(update_fields=["created_at"])
        return first
    check_shown(shown, summary(game))
    overruling = enforce(member, check_active(character.name, character.is_active), override)
    attendance = Attendance(game=game, character=character, created_at=at)
    if character.ownership in OF_PLAYERS and not character.visitor:
        at = _time_of_award(member, game, at)
        month = awarded_in_month(member, [character], at).get(character.pk, 0)
        amount = min(game.xp, room_under_cap(member.rules, month))
        attendance.withheld = game.xp - amount
        if amount:
            reason = (
                _("Attended %(game)s (capped)") if attendance.withheld else _("Attended %(game)s")
            )
            facts = {"game": str(game.pk), "occasion": game.name}  # a reason's language varies
            fields = {"effective_at": at, "facts": facts, "overruling": overruling}
            entry = award_entry(member, character, amount, reason % {"game": game}, **fields)
            journal.write(member.rules, entry)
            attendance.award_id = entry.id
    if overruling.codes and not attendance.award_id:  # or the reason would be on no record
        text = _("checked in %(name)s, who is out of play: “%(why)s”")
        log(member, text, name=character, why=overruling.reason)
    attendance.save()
    asked = News.objects.filter(member=character.player_id, about=game.pk, kind=News.Kind.RSVP)
    asked.mark_read()  # whether she is coming
    return attendance


@service(Permission.WORK_DOOR)
def undo_check_in(member: Member, game: GameDate, character: Character, override: str = "") -> None:
    game = reload_visible(member.chronicle.games.all(), game)
    character = arriving(member, character)
    if attendance := game.attendance.filter(character=character).first():
        if not member.is_storyteller and attendance.created_at < timezone.now() - HELPERS_UNDO:
            raise Conflict(_("That check-in is over a day old, so ask a storyteller to undo it."))
        if award := Entry.objects.unreversed().filter(pk=attendance.award_id).first():  # type: ignore[misc]
            if not member.is_storyteller and balance(character).available < award.xp:
                raise Conflict(_("That check-in’s XP is in use, so ask a storyteller to undo it."))
            take_back(member, award, _("Not at %(game)s after all") % {"game": game}, override)
        attendance.delete()
