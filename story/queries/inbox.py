"""A member's news, in words that she may read now.

Each kind reads its records through their own `visible_to`. So a belief, a change of duty or an undo
reaches the inbox as it does any page, and a row whose record she cannot see is left out.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _

from characters.models import Claim, News
from characters.models.character import UNAPPROVED
from characters.models.memory import NOT_FORGOTTEN
from chronicles.core.links import to
from chronicles.models import Member, Permission, Record
from conflicts.models import Call
from disciplines.models import Allowance, DowntimeAction, Drink, Help, Request
from disciplines.queries.casework import help_asked, with_askers
from disciplines.queries.evidence import known_drinks, lesson
from story.models import Boon, BoonEvent, Notice
from story.queries.boons import sentence, with_parties
from story.queries.notices import heard

MAX_LISTED = 300
DOWNTIME = "character-downtime"
R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Item:
    row: News
    headline: str
    path: str  # of the page that has more
    detail: str = ""
    card: object = None  # for Home to draw with its buttons, in place of a line
    is_over: bool = False  # it asked something, which can no longer be answered

    @property
    def id(self) -> UUID:
        return self.row.pk

    @property
    def kind(self) -> str:
        return self.row.kind

    @property
    def at(self) -> datetime:
        return self.row.created_at

    @property
    def read(self) -> bool:
        return bool(self.row.read_at) or self.is_over

    @property
    def text(self) -> str:
        return f"{self.headline}: {self.detail}" if self.detail else self.headline

    @property
    def awaits_answer(self) -> bool:
        return bool(self.card) and self.kind != News.Kind.NOTICE


Rows = Sequence[News]


def _ids(rows: Rows) -> list[UUID]:
    return [x.about for x in rows if x.about]


def _with(rows: Rows, found: Iterable[R]) -> Iterator[tuple[News, R]]:
    """Each row whose record was found, with that record."""
    records = {x.pk: x for x in found}
    return ((row, records[row.about]) for row in rows if row.about in records)


def _short(text: str) -> str:
    return Truncator(text).chars(50)


def _answers(member: Member, rows: Rows) -> Iterator[Item]:
    answered = DowntimeAction.objects.filter(
        pk__in=_ids(rows), status=DowntimeAction.Status.ANSWERED
    )
    for row, action in _with(rows, answered.as_believed().filter(NOT_FORGOTTEN)):
        headline = _("The answer to “%s”") % _short(action.text)
        yield Item(row, headline, to(member, "action", action.pk), action.answer)


def _questions(member: Member, rows: Rows) -> Iterator[Item]:
    found = DowntimeAction.objects.submitted_to(member).filter(pk__in=_ids(rows))
    for row, action in _with(rows, found):
        if row.character_id:
            headline = _("A storyteller has written about your action")
            yield Item(row, headline, to(member, "action", action.pk), _short(action.text))
        elif member.is_storyteller:
            headline = _("A player has written about an action")
            yield Item(row, headline, to(member, "answer-action", action.pk), _short(action.text))


def _decisions(member: Member, rows: Rows) -> Iterator[Item]:
    for row, request in _with(rows, Request.objects.visible_to(member).filter(pk__in=_ids(rows))):
        headline = f"{request.get_status_display()}: {request.label(member.rules)}"
        yield Item(row, headline, to(member, "request", request.pk), request.reason)


def _drinks(member: Member, rows: Rows) -> Iterator[Item]:
    found = Drink.objects.visible_to(member).filter(pk__in=_ids(rows))
    drinks = list(found.select_related("drinker", "donor"))
    known = {x.drink.pk: x for x in known_drinks(member, drinks)}
    for row, drink in _with(rows, drinks):
        facts = {"drinker": drink.drinker.name, "donor": known[drink.pk].donor}
        if row.kind == News.Kind.DRINK_DECIDED:
            headline = _("%(drinker)s’s drink from %(donor)s") % facts
            yield Item(
                row, headline, to(member, DOWNTIME, row.character_id), drink.get_status_display()
            )
            continue
        waits = drink.status == Drink.Status.PENDING and drink.donor.is_active
        headline = _("Did %(drinker)s drink from %(donor)s?") % facts
        yield _asking(member, row, headline, known[drink.pk], waits)


def _asking(member: Member, row: News, headline: str, card: object, waits: bool) -> Item:
    path = to(member, DOWNTIME, row.character_id)
    return Item(row, headline, path, card=card if waits else None, is_over=not waits)


def _lessons(member: Member, rows: Rows) -> Iterator[Item]:
    found = Request.objects.taught_by(member).filter(pk__in=_ids(rows))
    for row, request in _with(rows, found.select_related("character", "teacher")):
        asked = lesson(member, request)
        headline = _("%(learner)s asks %(teacher)s for a lesson in %(subject)s") % asked
        yield _asking(
            member, row, headline, asked, request.is_pending and not request.consented_by_id
        )


def _help(member: Member, rows: Rows) -> Iterator[Item]:
    """One row stands for all of her characters who are asked."""
    by_action = {x.about: x for x in rows}
    found = with_askers(member).filter(action__in=_ids(rows), character__player=member)
    helps = sorted(found, key=lambda x: x.status == Help.Status.ASKED)
    latest = dict(zip((x.action_id for x in helps), help_asked(member, helps), strict=True))
    for action, asked in latest.items():
        headline = capfirst(_("%(asker)s asks %(helper_name)s for help") % vars(asked))
        waits = asked.is_open and asked.status == Help.Status.ASKED
        yield _asking(member, by_action[action], str(headline), asked, waits)


def _boons(member: Member, rows: Rows) -> Iterator[Item]:
    found = with_parties(Boon.objects.visible_to(member).filter(pk__in=_ids(rows)))
    for row, boon in _with(rows, found):
        if row.kind == News.Kind.BOON:
            is_over = boon.status != Boon.Status.PENDING
            yield Item(
                row,
                _("You were asked to confirm") if is_over else _("To confirm"),
                to(member, "boon", boon.pk),
                sentence(member, boon),
                None,
                is_over,
            )
        else:
            move = str(dict(BoonEvent.Move.choices).get(row.text, row.text))
            yield Item(row, move, to(member, "boon", boon.pk), sentence(member, boon))
    for row in rows:
        if not row.about:  # it is a secret between others now
            yield Item(
                row, _("A boon that was owed to you has been transferred"), to(member, "boons")
            )


def _notices(member: Member, rows: Rows) -> Iterator[Item]:
    for row, notice in _with(rows, Notice.objects.heard_by(member).filter(pk__in=_ids(rows))):
        yield Item(
            row, notice.kind_name, to(member, "notices"), detail=notice.text, card=heard(notice)
        )


def _sheets(member: Member, rows: Rows) -> Iterator[Item]:
    deciders = Member.objects.select_related("user").in_bulk([x.by_id for x in rows])
    for row, character in _with(rows, member.characters.filter(pk__in=_ids(rows))):
        page = "draft" if character.status in UNAPPROVED else "sheet"
        yield Item(
            row,
            character.name,
            to(member, page, character.pk),
            f"{row.text} ({deciders[row.by_id]})",
        )


def _deadlines(member: Member, rows: Rows) -> Iterator[Item]:
    """Her own deadline, as it is now."""
    allowed = Allowance.objects.filter(period__in=_ids(rows), character__player=member)
    later: dict[object, datetime | None] = {
        (x.period_id, x.character_id): x.closes_at for x in allowed
    }
    has_nobody_in_play = not member.characters.active().exists()
    for row, period in _with(rows, member.chronicle.periods.filter(pk__in=_ids(rows))):
        extended = later.get((period.pk, row.character_id))
        closes_at = max(period.closes_at, extended or period.closes_at)
        when = date_format(closes_at.astimezone(member.chronicle.zone), _("l j F, H:i T"))
        headline = _("Your downtime for %(name)s is due %(when)s") % {"name": period, "when": when}
        is_over = has_nobody_in_play or closes_at < timezone.now()
        yield Item(row, headline, to(member, DOWNTIME, row.character_id), is_over=is_over)


def _games(member: Member, rows: Rows) -> Iterator[Item]:
    for row in rows:
        yield Item(
            row, row.text, to(member, "game", row.about) if row.about else to(member, "games")
        )


def _claims(member: Member, rows: Rows) -> Iterator[Item]:
    found = Claim.objects.visible_to(member).filter(pk__in=_ids(rows))
    for row, claim in _with(rows, found.select_related("member__user", "character")):
        facts = {"who": claim.member, "name": claim.character.name_for(member)}
        if row.kind == News.Kind.CLAIM:
            yield Item(row, _("%(who)s claims %(name)s") % facts, to(member, "claims"))
        else:
            headline = _("Your claim to %(name)s") % facts
            yield Item(row, headline, to(member, "claim"), claim.get_status_display())


def _calls(member: Member, rows: Rows) -> Iterator[Item]:
    if member.may(Permission.ANSWER_CALLS):
        found = Call.objects.visible_to(member).filter(pk__in=_ids(rows))
        for row, call in _with(rows, found.select_related("by__user")):
            headline = _("%s calls for a storyteller") % call.by.address
            yield Item(row, headline, to(member, "tonight"), detail=call.where)


def _queue(member: Member, rows: Rows) -> Iterator[Item]:
    if member.is_storyteller:
        yield from (Item(row, row.get_kind_display(), to(member, "downtime")) for row in rows)


def _records(member: Member, rows: Rows) -> Iterator[Item]:
    yield from (Item(row, row.get_kind_display(), to(member, "phone-records")) for row in rows)


READERS: dict[str, Callable[[Member, Rows], Iterator[Item]]] = {
    News.Kind.ANSWER: _answers,
    News.Kind.QUESTION: _questions,
    News.Kind.DECISION: _decisions,
    News.Kind.DRINK_DECIDED: _drinks,
    News.Kind.SHEET: _sheets,
    News.Kind.DRINK: _drinks,
    News.Kind.LESSON: _lessons,
    News.Kind.HELP: _help,
    News.Kind.BOON: _boons,
    News.Kind.BOON_MOVED: _boons,
    News.Kind.NOTICE: _notices,
    News.Kind.GAME: _games,
    News.Kind.GAME_MOVED: _games,
    News.Kind.GAME_CANCELLED: _games,
    News.Kind.RSVP: _games,
    News.Kind.DEADLINE: _deadlines,
    News.Kind.REMINDER: _deadlines,
    News.Kind.CLAIM: _claims,
    News.Kind.CLAIM_DECIDED: _claims,
    News.Kind.CALL: _calls,
    News.Kind.RECORDS: _records,
    News.Kind.QUEUE: _queue,
}


def worded(member: Member, rows: Iterable[News]) -> list[Item]:
    """Newest first. `rows` are from `News.objects.to`. It reads each kind once."""
    by_reader = defaultdict(list)
    for row in rows:
        by_reader[READERS[row.kind]].append(row)
    items = [item for reader, its in by_reader.items() for item in reader(member, its)]
    return sorted(items, key=lambda x: (x.at, x.text), reverse=True)


def inbox_of(member: Member) -> list[Item]:
    """The latest, and before that whatever is still unread."""
    hers = News.objects.to(member)
    return worded(member, {*hers[:MAX_LISTED], *hers.unread()[:MAX_LISTED]})


def unread_on_home(member: Member) -> list[Item]:
    """Home has the queue and the calls themselves."""
    rows = News.objects.to(member).unread().exclude(kind__in=(News.Kind.QUEUE, News.Kind.CALL))
    return [x for x in worded(member, rows[:MAX_LISTED]) if not x.read]
