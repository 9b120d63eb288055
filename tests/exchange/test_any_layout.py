"""A known ledger, written out as clubs write theirs. Each log imports exactly, or asks."""

import csv
import io
import random
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta

import pytest
from django.db import transaction

from characters.models import Entry
from exchange.reading.limits import Unreadable
from exchange.reading.values import Choices
from exchange.services import importing
from exchange.services.books import open_books

NAMES = ("Ada Frost", "Bram Holt", "Cy Left")
REASONS = ("Court", "Good scene", "Left early", "Costume", "Travel", "Elysium")
SEEDS = range(25)


@dataclass(frozen=True)
class Row:
    day: date
    name: str
    reason: str
    game: int = 0
    bonus: int = 0
    spent: int = 0

    @property
    def earned(self):
        return self.game + self.bonus


def known_ledger(dice):
    """From one night to eight. Small figures, so that columns often agree by chance."""
    rows = []
    unspent = Counter()
    for night in range(dice.choice([1, 2, 3, 5, 8])):
        day = date(2025, 1, 13) + timedelta(days=28 * night)
        for name in dice.sample(NAMES, dice.randint(1, 3)):
            rows.append(
                Row(day, name, dice.choice(REASONS), dice.randint(1, 5), dice.randint(0, 2))
            )
            unspent[name] += rows[-1].earned
            if dice.random() < 0.3:
                cost = dice.randint(1, unspent[name])
                rows.append(Row(day + timedelta(days=1), name, "Auspex", spent=cost))
                unspent[name] -= cost
    return sorted(rows, key=lambda row: row.day)


def with_totals(rows):
    """Each row, with all that its character has earned and spent by then."""
    earned = Counter()
    spent = Counter()
    for row in rows:
        earned[row.name] += row.earned
        spent[row.name] += row.spent
        yield row, earned[row.name], spent[row.name]


AMOUNTS = [
    {"XP": lambda x: x.earned - x.spent},
    {"Change": lambda x: x.earned - x.spent},
    {"In": lambda x: x.earned, "Out": lambda x: x.spent},
    {"Earned": lambda x: x.earned, "Spent": lambda x: x.spent},
    {"XP Awarded": lambda x: x.earned, "Cost": lambda x: x.spent},
    {"XP": lambda x: x.game - x.spent, "Bonus XP": lambda x: x.bonus},
    {"Game XP": lambda x: x.game, "Bonus": lambda x: x.bonus, "XP spent": lambda x: x.spent},
    {"Attendance": lambda x: x.game, "Costume": lambda x: x.bonus, "Spent": lambda x: x.spent},
]
TOTALS = [
    {},
    {"XP": lambda row, earned, spent: earned - spent},
    {"Balance": lambda row, earned, spent: earned - spent},
    {"Total XP": lambda row, earned, spent: earned},
    {"Total XP": lambda row, earned, spent: row.earned},
    {"Bank": lambda row, earned, spent: earned - spent},
    {"Total earned": lambda _r, earned, _s: earned, "Total spent": lambda _r, _e, spent: spent},
]


def entry_rows(dice, rows):
    amounts = dice.choice(AMOUNTS)
    totals = {x: total for x, total in dice.choice(TOTALS).items() if x not in amounts}
    lines = [
        [row.day, row.name, row.reason]
        + [amount(row) or "" for amount in amounts.values()]
        + [total(row, earned, spent) for total in totals.values()]
        for row, earned, spent in with_totals(rows)
    ]
    return [["Date", "Character", "Reason", *amounts, *totals], *lines]


def award_columns(dice, rows):
    header, *lines = entry_rows(dice, rows)
    order = dice.sample(range(len(header)), len(header))
    lines = lines[::-1] if dice.random() < 0.3 else lines
    return [[line[index] for index in order] for line in (header, *lines)]


def mistyped_total(dice, rows):
    header, *lines = entry_rows(dice, rows)
    if header[-1].startswith(("Total", "Ba", "XP")) and header[-1] != "XP spent" and header[4:]:
        dice.choice(lines)[-1] += dice.choice([1, 9])
    return [header, *lines]


def subtotal_rows(dice, rows):
    label = dice.choice(["Total", "Running total", "Season 1 total", "Total to date", "Sum so far"])
    by_section = dice.random() < 0.5
    lines = [["Date", "Character", "XP", "Reason"]]
    for name in NAMES:
        total = 0
        for row in (x for x in rows if x.name == name):
            lines.append([row.day, name, row.earned - row.spent, row.reason])
            total += row.earned - row.spent
            if dice.random() < 0.4:
                lines.append([dice.choice([row.day, ""]), name, total, label])
                total = 0 if by_section else total
    return [*lines, ["", "Grand total", sum(x.earned - x.spent for x in rows), ""]]


def _net(rows, name, day=None):
    return sum(x.earned - x.spent for x in rows if x.name == name and day in (None, x.day))


def column_a_game(dice, rows):
    days = sorted({row.day for row in rows})
    spelling = dice.choice(["%Y-%m-%d", "%d %b %Y", "Game %d/%m/%Y"])
    lines = [["Character", *(day.strftime(spelling) for day in days), "Total"]]
    lines += [[x, *(_net(rows, x, day) or "" for day in days), _net(rows, x)] for x in NAMES]
    return lines if dice.random() < 0.5 else [line[:-1] for line in lines]


def column_a_character(dice, rows):
    days = sorted({row.day for row in rows})
    lines = [["Date", "Reason", *NAMES]]
    lines += [[day, "Game", *(_net(rows, x, day) or "" for x in NAMES)] for day in days]
    return lines + [["Total", "", *(_net(rows, x) for x in NAMES)]] * dice.randint(0, 1)


def saved(lines):
    out = io.StringIO()
    csv.writer(out).writerows(lines)
    return out.getvalue().encode()


def imports(member, lines):
    """False if it asks. Any other refusal fails the test."""
    reading = importing.start_reading(member, Choices())
    try:
        importing.import_file(member, "log.csv", saved(lines), reading)
    except Unreadable as error:
        if "file" in error.error_dict:
            raise
        return False
    except importing.Unanswered:
        return False
    return True


def by_day(entries):
    found = Counter()
    for name, day, kind, xp in entries:
        found[name, day, kind] += xp
    return {facts: xp for facts, xp in found.items() if xp}


def assert_ledger_is(rows, lines):
    fields = ("character__name", "effective_at__date", "kind", "xp")
    awards = [(x.name, x.day, "award", 100 * x.earned) for x in rows]
    spends = [(x.name, x.day, "spend", -100 * x.spent) for x in rows]
    assert by_day(Entry.objects.ledger().values_list(*fields)) == by_day(awards + spends), lines


@pytest.fixture
def admin(cast):
    assert imports(cast.admin, [["Name", "Auspex"], *([name, 1] for name in NAMES)])
    return cast.admin


@pytest.mark.parametrize(
    ("layout", "least_unasked"),
    [
        (award_columns, 12),
        (mistyped_total, 1),
        (subtotal_rows, 12),
        (column_a_game, 22),
        (column_a_character, 22),
    ],
)
def test_a_log_imports_exactly_or_asks(admin, layout, least_unasked):
    unasked = 0
    for seed in SEEDS:
        dice = random.Random(seed)
        rows = known_ledger(dice)
        lines = layout(dice, rows)
        with transaction.atomic():
            if imports(admin, lines):
                assert_ledger_is(rows, lines)
                unasked += 1
            transaction.set_rollback(True)
    assert unasked >= least_unasked  # or asking about everything would pass


@pytest.mark.parametrize("opened", [False, True])
def test_a_log_that_comes_again_with_a_row_corrected_imports_exactly_or_asks(admin, opened):
    def log(rows):
        lines = ([x.day, x.name, x.earned - x.spent, x.reason] for x in rows)
        return [["Date", "Character", "Change", "Reason"], *lines]

    compared = 0
    for seed in SEEDS:
        dice = random.Random(seed)
        rows = known_ledger(dice)
        first = rows[: dice.randint(1, len(rows))]
        wrong = dice.randrange(len(first))
        slip = dice.choice([{"reason": "Setpember"}, {"game": 9, "spent": 0}, {}])
        first[wrong] = replace(first[wrong], **slip)
        with transaction.atomic():
            if imports(admin, log(first)):
                if opened:
                    open_books(admin)
                if imports(admin, log(rows)):
                    assert_ledger_is(rows, log(rows))
                    compared += 1
            transaction.set_rollback(True)
    assert compared >= 3
