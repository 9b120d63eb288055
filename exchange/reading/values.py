"""The plain values that every format fills in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from characters.models import Kind, Status
from characters.models.journal import StockReason
from characters.queries.story import Story
from exchange.reading.limits import Unreadable
from exchange.reading.questions import MAX_QUESTIONS, Question
from exchange.reading.words import Vocabulary
from rulebook.character.sheet import Sheet
from rulebook.rulesets.rules import Rules

MAX_WARNINGS = 1000
MAX_NAMED = 5
MAX_BOON_REASON = 500


@dataclass(frozen=True)
class Choices:
    """Answers to what a file leaves open. An empty one leaves it to Seneschal."""

    dates: str = ""  # `day-first` or `month-first`
    log: str = ""  # an XP log `explains` the totals that were imported, or `adds` to them
    overlap: str = ""  # a log that resembles an earlier one is the `same` log, or a `new` one
    replace: bool = False  # the sheets of matching characters, while they are provisional
    skip_strangers: bool = False  # an XP log's rows for characters who are not in the chronicle
    unclaimed: bool = False  # characters with no player named are players', not storytellers'
    columns: Mapping[str, str] = field(default_factory=dict)  # letter or heading: meaning
    answers: Mapping[str, str] = field(default_factory=dict)  # by the question's key


class Line(NamedTuple):
    """One entry of an XP history."""

    kind: str  # Kind.AWARD or Kind.SPEND
    xp: int
    reason: str = ""
    at: datetime | None = None
    forward: bool = False  # a total that came without its history
    entry_id: UUID | None = None  # the entry, if an import wrote it and may still take it back
    reverses: UUID | None = None  # the entry that a mended file no longer has
    source: str = ""  # the same for all that one log gave, however often it is mended
    local: bool = False  # it was awarded or spent here, and no file gave it
    id: UUID | None = None  # the entry, if it is here and is neither a reversal nor reversed
    corrects: UUID | None = None  # the entry whose amount a mended file has changed
    stated_at: datetime | None = None  # when a total that was brought forward was imported


def brought_forward(earned: int, unspent: int) -> list[Line]:
    """The lines that stand for totals whose history is not known."""
    lines = [
        Line(Kind.AWARD, earned, StockReason.EARNED.value, forward=True),
        Line(Kind.SPEND, unspent - earned, StockReason.SPENT.value, forward=True),
    ]
    return [line for line in lines if line.xp]


@dataclass(frozen=True)
class ImportedBoon:
    """As one of its parties has it."""

    partner: str
    owes: bool
    level: str  # empty if it is none of ours
    reason: str
    day: str  # as it is written
    at: datetime | None
    text: str  # all of it, for the storytellers' notes if it cannot be placed


@dataclass(frozen=True)
class ImportedBond:
    """A blood bond, as whoever is bound has it."""

    donor: str
    drinks: int | None
    text: str  # for the storytellers' notes, if it cannot be placed


@dataclass
class ImportedCharacter:
    """A character as a file gives them."""

    name: str
    sheet: Sheet = field(default_factory=Sheet)
    player: str = ""
    email: str = ""  # the player's
    status: str = Status.ACTIVE
    listed: bool | None = None
    names: dict[str, str] = field(default_factory=dict)
    story: Story = field(default_factory=dict)  # by the character's field
    details: dict[str, str] = field(default_factory=dict)
    trackers: dict[str, int] = field(default_factory=dict)
    signs: list[str] = field(default_factory=list)
    portrait: str = ""  # in base 64, and not yet checked
    death: dict[str, Any] = field(default_factory=dict)  # its date and cause, by field
    notes: dict[str, str] = field(default_factory=dict)  # by the character's field
    secrets: list[str] = field(default_factory=list)  # the storytellers', whoever brings the file
    withheld: list[tuple[str, str]] = field(default_factory=list)  # label, text: not the player's
    court_status: int = 0
    titles: list[str] = field(default_factory=list)
    bonds: list[ImportedBond] = field(default_factory=list)
    boons: list[ImportedBoon] = field(default_factory=list)
    earned: int | None = None
    available: int | None = None
    lines: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Total:
    """Where a column of running totals ends."""

    heading: str
    xp: int
    of: tuple[str, ...]  # what it may count: `unspent`, `earned` or `spent`


@dataclass
class CharacterLog:
    """An XP log's rows for one name."""

    name: str
    place: str  # of the first row
    lines: list[Line] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)  # for the storytellers' notes
    is_tab: bool = False  # named by its tab, which may be no character's


@dataclass
class Column:
    index: int
    key: str  # “C”, or “Roster!C” in a workbook with several tabs
    heading: str
    meaning: str
    example: str = ""
    chosen: bool = False  # by the user, and then never read as anything else


Progress = Callable[
    [str, int, int], None
]  # what is being done, how much of it, and out of how much
T = TypeVar("T")
REPORTED_EVERY = 250


@dataclass
class Reading:
    """A format fills this in as it goes, so a refusal still leaves the columns to correct."""

    rules: Rules
    zone: ZoneInfo
    choices: Choices = field(default_factory=Choices)
    limited: bool = True  # false only for a whole chronicle that the command reads
    own: bool = False  # a player's own file, in which no column is kept from her
    whole: bool = False  # it may be a whole chronicle, which alone unpacks past an upload's size
    visiting: bool = False  # no XP and no date will be kept, so nobody is asked about them
    format: str = ""
    characters: list[ImportedCharacter] = field(default_factory=list)
    log: dict[str, CharacterLog] = field(default_factory=dict)  # by folded name
    groups: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # kind, name: members
    columns: list[Column] = field(default_factory=list)
    archive: dict[str, Any] | None = None  # a whole chronicle, in place of all the above
    pictures: dict[str, bytes] = field(default_factory=dict)  # checked, by their text in base 64
    progress: Progress | None = None
    questions: dict[str, Question] = field(default_factory=dict)
    _warned: dict[str, dict[str, None]] = field(default_factory=dict)

    @cached_property
    def words(self) -> Vocabulary:
        return Vocabulary(self.rules)

    def counted(self, doing: str, things: Sequence[T]) -> Iterator[T]:
        """Goes through them, and reports its progress up to twenty times."""
        every = max(REPORTED_EVERY, len(things) // 20)
        for done, thing in enumerate(things, 1):
            yield thing
            if done % every == 0:
                self.report(doing, done, len(things))

    def report(self, doing: str, done: int, total: int) -> None:
        if self.progress:
            self.progress(doing, done, total)

    def ask(self, key: str, case: str, options: dict[str, str], /, **facts: object) -> str:
        """The user's answer. Until there is one, the preview goes on with the first option."""
        if key not in self.questions:
            if len(self.questions) >= MAX_QUESTIONS:
                message = _("This file raises more than %(most)d questions. Bring it in parts.")
                raise Unreadable(message, most=MAX_QUESTIONS)
            given = self.choices.answers.get(key)
            self.questions[key] = Question(key, options, given if given in options else None)
        question = self.questions[key]
        question.cases[case % facts if facts else case] = None
        return question.answer or next(iter(question.options))

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions.values() if not question.answer]

    def warn(self, message: str, who: str = "", /, **facts: object) -> None:
        message = message % facts if facts else message
        if message not in self._warned and len(self._warned) >= MAX_WARNINGS:
            message = _("There are more warnings than can be listed.")
        self._warned.setdefault(message, {})[who] = None

    @property
    def warnings(self) -> list[str]:
        """One for each thing, however many characters it concerns."""
        found = []
        for message, concerned in self._warned.items():
            names = [name for name in concerned if name]
            who = ", ".join(names[:MAX_NAMED])
            if more := len(names[MAX_NAMED:]):
                who = _("%(names)s and %(more)d more") % {"names": who, "more": more}
            found.append(f"{who}: {message}" if who else message)
        return found
