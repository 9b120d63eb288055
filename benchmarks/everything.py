"""Times every row of tests/access/, and every command, on a small club and on a large, old one."""

import gzip
import re
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from django.apps import apps
from django.db import connection, transaction
from django.test import Client

from benchmarks import commands
from benchmarks.club import Club
from chronicles.core.services import locked
from tests.access.table import ACCOUNTS, PEOPLE, Row, get
from tests.access.test_every_url import TABLES, send, verdict
from tests.cast import account, signed_in

MOST_TIME = 10  # times the floor
MOST_GROWTH = 1.5
YEARS = (1, 10)
WORST = 10
ROUNDS = 2  # more, for a row that may miss
LONG = 1.0  # seconds, after which a row is not timed again
# Whoever reads these has the books of every character checked.
AUDITS = {"audit", "api:audit"}
GZIP = b"\x1f\x8b"
FLOOR = get("floor", ACCOUNTS)


@dataclass
class Timing:
    name: str
    small: float  # seconds
    large: float
    floor: float | None = None  # a file, the audit and a command have no target for time
    input_growth: float = 1
    reply_growth: float = 1
    queries: tuple[int, ...] = ()
    surprise: str = ""  # the two answers, if one is not what its table says

    @property
    def ratio(self) -> float:
        return max(self.small, self.large) / self.floor if self.floor else 0

    @property
    def growth(self) -> float:
        """Beyond that of its input."""
        return self.large / self.small / self.input_growth

    def __str__(self) -> str:
        cells = [
            self.name,
            ", ".join(map(str, self.queries)),
            f"{self.small * 1000:,.1f} ms",
            f"{self.large * 1000:,.1f} ms",
            _against(self.ratio, MOST_TIME) if self.floor else "",
            _against(self.growth, MOST_GROWTH),
        ]
        if self.input_growth > MOST_GROWTH:
            cells[-1] += f", for {self.input_growth:.0f} × the input"
        elif self.reply_growth > MOST_GROWTH:
            cells[-1] += f", for {self.reply_growth:.1f} × the reply"
        return f"| {' | '.join(cells)} |"


def _against(figure: float, target: float) -> str:
    return f"**{figure:.1f} ×**" if figure > target else f"{figure:.1f} ×"


@dataclass
class Visit:
    seconds: float
    queries: int
    verdict: str
    size: int
    is_file: bool


class Walk:
    """One table's rows in one club."""

    def __init__(self, club: Club, table: str) -> None:
        self.club = club
        self.world = world = club.start_over()
        self.rows = list(TABLES[table].rows(world))
        people = (account("stranger"), world.other, world.player, world.storyteller, world.admin)
        jars = [Client().cookies, *(signed_in(x).cookies for x in people)]
        self.jars = dict(zip(PEOPLE.split(), jars, strict=True))
        self.client = Client()

    def visit(self, row: Row, who: str) -> Visit:
        """A read is the first since a change. A write is rolled back."""
        self.club.use()
        self.client.cookies = type(self.jars[who])(self.jars[who])
        if row.method == "get":  # in a transaction, no scene would be cached
            with locked(self.world.admin):
                pass
            return self._timed(row)
        with transaction.atomic():
            visit = self._timed(row)
            transaction.set_rollback(True)
        return visit

    def _timed(self, row: Row) -> Visit:
        url = row.url(self.world)
        asked = []

        def count(execute, sql, *args):
            asked.append(sql)
            return execute(sql, *args)

        with connection.execute_wrapper(count):
            start = time.process_time()
            reply = send(self.client, row, url)
            body = reply.getvalue()
            seconds = time.process_time() - start
        size = len(gzip.decompress(body) if body.startswith(GZIP) else body)
        return Visit(seconds, len(asked), verdict(reply), size, "Content-Disposition" in reply)


def _who(row: Row) -> Iterator[tuple[str, str]]:
    """A player and the admin, or else the most trusted who is let in, with what each should get."""
    expected = dict(zip(PEOPLE.split(), row.expected.split(), strict=True))
    let_in = [who for who, answer in expected.items() if answer == "ok"]
    players = [who for who in let_in if who in ("other", "owner")]
    for who in dict.fromkeys(players[-1:] + let_in[-1:] or ["admin"]):
        yield who, expected[who]


def _name(table: str, row: Row, who: str) -> str:
    plain = {k: x for k, x in row.data.items() if isinstance(x, str | int) and len(str(x)) < 20}
    query = "&".join(f"{k}={x}" for k, x in plain.items()) if row.method == "get" else ""
    role = "player" if who in ("other", "owner") else who
    return f"{row.method.upper()} {row.name}{'?' if query else ''}{query}, {role} ({table})"


def _time_row(
    walks: Sequence[Walk], number: int, who: str, name: str, floors: deque[float]
) -> tuple[Timing, list[Visit]]:
    """The least of several visits, since noise only adds, and so for the floor between them."""
    times: list[list[float]] = [[] for _walk in walks]
    floor = []
    for turn in range(2 + ROUNDS):
        visits = [walk.visit(walk.rows[number], who) for walk in walks]
        floor.append(walks[0].visit(FLOOR, "owner").seconds)
        for found, visit in zip(times, visits, strict=True):
            found.append(visit.seconds)
        timing = Timing(name, *map(min, times), floor=median([*floors, min(floor)]))
        is_clear = timing.ratio < MOST_TIME * 0.9 and timing.growth < MOST_GROWTH * 0.9
        is_long = sum(times[-1]) > LONG
        # The first turn loads code and fills caches, which matters little to a long file.
        if (is_long and visits[-1].is_file) or (turn and (is_clear or is_long)):
            break
    floors.append(min(floor))
    return timing, visits


def _time_table(clubs: Sequence[Club], table: str, only: str, books: float) -> Iterator[Timing]:
    clubs[0].use()
    walks = [Walk(clubs[0], table)]
    wanted = [
        (number, row, who, expected)
        for number, row in enumerate(walks[0].rows)
        for who, expected in _who(row)
        if re.search(only, _name(table, row, who))
    ]
    if wanted:
        walks.append(Walk(clubs[1], table))
    # Those of the last few rows, since a machine's speed drifts.
    floors = deque((walks[0].visit(FLOOR, "owner").seconds for _turn in range(6)), maxlen=6)
    for number, row, who, expected in wanted:
        timing, (small, large) = _time_row(walks, number, who, _name(table, row, who), floors)
        timing.queries = (small.queries, large.queries)
        timing.reply_growth = max(large.size, 1) / max(small.size, 1)
        if row.name in AUDITS:
            timing.floor = None
            timing.input_growth = books
        elif small.is_file:
            timing.floor = None
            timing.input_growth = max(timing.reply_growth, 1)
        if {small.verdict, large.verdict} != {expected}:
            timing.surprise = f"{small.verdict} and {large.verdict}"
        yield timing


def _sizes(club: Club) -> dict[str, int]:
    club.start_over()
    counts = {x.__name__: x._base_manager.count() for x in apps.get_models()}
    return {"books": counts["Entry"], "rows": sum(counts.values())}


def _print(title: str, timings: Sequence[Timing], clubs: Sequence[Club]) -> None:
    print(f"\n| {title} | Queries | {clubs[0]} | {clubs[1]} | To the floor | Growth |")
    print("|---" * 6 + "|", *timings, sep="\n")


def run(sizes: list[int], only: str, folder: Path) -> None:
    clubs = [Club(size, years, folder) for size, years in zip(sizes, YEARS, strict=True)]
    for club in clubs:
        print(f"Building the club of {club}", file=sys.stderr)
        club.build()
    small, large = map(_sizes, clubs)
    inputs = {name: large[name] / small[name] for name in small}
    timings = []
    for table in TABLES:
        for timing in _time_table(clubs, table, only, inputs["books"]):
            print(timing, file=sys.stderr)
            timings.append(timing)
    timed_commands = [
        Timing(name, *seconds, input_growth=inputs.get(reads, 1))
        for name, reads, seconds in commands.timings(clubs, only)
    ]
    floors = [x.floor for x in timings if x.floor]
    timings += timed_commands
    _print("Slowest", sorted(timings, key=lambda x: -x.ratio)[:WORST], clubs)
    _print("Fastest growing", sorted(timings, key=lambda x: -x.growth)[:WORST], clubs)
    _print("Command", timed_commands, clubs)
    slow = sum(x.ratio > MOST_TIME for x in timings)
    growing = [x for x in timings if x.growth > MOST_GROWTH]
    longer = sum(x.reply_growth > MOST_GROWTH for x in growing)
    print(f"\nThe clubs have {small['rows']:,} and {large['rows']:,} rows.")
    if floors:
        print(f"The floor is {median(floors) * 1000:.1f} ms.")
    print(f"Of {len(timings):,} timings, {slow} are over {MOST_TIME} × the floor,", end=" ")
    print(f"and {len(growing)} grow over {MOST_GROWTH} ×. So do the replies of {longer} of those.")
    for timing in timings:
        if timing.surprise:
            print(f"- {timing.name} answered {timing.surprise}.")
