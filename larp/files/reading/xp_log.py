"""A spreadsheet with one row an XP entry."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from characters.models import Kind
from characters.models.character import fold
from larp.files.reading import cells, limits
from larp.files.reading.columns import Table
from larp.files.reading.dates import Calendar
from larp.files.reading.grids import Row
from larp.files.reading.limits import Unreadable
from larp.files.reading.roster import has_sheets, says_xp
from larp.files.reading.values import Account, Column, Line, Reading
from larp.files.reading.words import key

# What a column of kinds may say: the entry's kind, and its sign whatever sign was typed.
KINDS = {
    **dict.fromkeys(["spend", "spent", "purchase", "buy", "bought", "debit"], (Kind.SPEND, -1)),
    **dict.fromkeys(["spending", "expense", "expenditure", "purchased", "cost"], (Kind.SPEND, -1)),
    **dict.fromkeys(["refund", "refunded", "unspend"], (Kind.SPEND, 1)),
    **dict.fromkeys(["deduction", "deduct", "deducted", "penalty"], (Kind.AWARD, -1)),
    **dict.fromkeys(["award", "awarded", "earn", "earned", "credit", "gain"], (Kind.AWARD, 0)),
}
READ = ("name", "date", "xp", "earned", "spent", "available", "kind", "skip")


def is_log(table: Table) -> bool:
    amounts = table.having("xp") or table.having("earned", "spent")
    told = table.having("date", "reason") if table.having("xp") else table.having("date")
    if not (amounts and told) or has_sheets(table):
        return False
    return says_xp(amounts) or not any(column.example for column in table.having("text"))


def read_log(reading: Reading, table: Table) -> None:
    # Beside a column of amounts, “earned” and “spent” are running totals.
    amounts = table.having("xp")[:1] or table.having("earned", "spent")
    rows = table.named_rows(reading, limits.MOST_ENTRIES, amounts)
    limits.check_counts(entries=len(rows) + sum(len(x.lines) for x in reading.log.values()))
    dated = next(iter(table.having("date")), None)
    for column in table.having("date", "xp", "earned", "spent", "available"):
        if column.example and column not in (*amounts, dated):
            message = _("The column “%(name)s” is left out. Entries are read from “%(taken)s”.")
            taken = dated if dated and column.meaning == "date" else amounts[0]
            reading.warn(
                message, name=cells.short(column.heading), taken=cells.short(taken.heading)
            )
    signed = [x for x in amounts if x.meaning == "spent" and _has_both_signs(table, x, rows)]
    for column in signed:
        message = _("“%(name)s” has amounts of both signs. The negative ones are taken as refunds.")
        reading.warn(message, name=cells.short(column.heading))
    others = [x for x in table.columns if x.meaning not in READ]
    days = (row[dated.index] for _number, row in rows) if dated else ()
    calendar = Calendar(days, reading.zone, reading.choices.dates)
    accounts: dict[str, Account] = {}
    for number, row in rows:
        name = table.cell(row, "name")
        if name not in accounts:
            opened = Account(cells.short(name), table.place(number, table.having("name")[0]))
            accounts[name] = reading.log.setdefault(fold(cells.tidy(name)), opened)
            limits.check_counts(characters=len(reading.log))
        at = None
        if dated and not cells.is_nothing(row[dated.index]):
            at = calendar.moment(row[dated.index], table.place(number, dated))
        else:
            reading.warn(_("An entry with no date is dated today."), accounts[name].name)
        reason = _reason(reading, others, row)
        if not cells.is_nothing(said := table.cell(row, "kind")) and _kind(said) is None:
            reason = " · ".join(filter(None, (reason, cells.tidy(said))))
            message = _(
                "The kind “%(name)s” is not known here, and stays in the reason. "
                "Such an entry is an award, or a spend if it is negative."
            )
            reading.warn(message, name=cells.short(said))
        moves = _moves(table, amounts, signed, number, row)
        lines = [Line(kind, xp, reason, at) for kind, xp in moves]
        if not lines:
            reading.warn(_("%(place)s moves no XP, and is left out."), place=table.place(number))
        accounts[name].lines += lines


def _kind(text: str) -> tuple[Kind, int] | None:
    return KINDS.get(key(text).removeprefix("xp").removesuffix("xp"))


def _amount(table: Table, column: Column, number: int, row: list[str]) -> int:
    try:
        return 0 if cells.is_nothing(row[column.index]) else cells.amount(row[column.index])
    except ValueError as error:
        raise Unreadable(f"{table.place(number, column)}: {error}") from None


def _has_both_signs(table: Table, column: Column, rows: list[Row]) -> bool:
    return len({xp > 0 for row in rows if (xp := _amount(table, column, *row))}) > 1


def _moves(
    table: Table, amounts: list[Column], signed: list[Column], number: int, row: list[str]
) -> Iterator[tuple[str, int]]:
    for column in amounts:
        xp = _amount(table, column, number, row)
        said = KINDS.get(column.meaning) or _kind(table.cell(row, "kind"))
        kind, sign = said or (Kind.AWARD if xp > 0 else Kind.SPEND, 0)
        if xp:
            yield kind, -xp if column in signed else sign * abs(xp) or xp


def _reason(reading: Reading, columns: list[Column], row: list[str]) -> str:
    parts = []
    for column in columns:
        if not (text := cells.tidy(row[column.index])):
            continue
        if column.meaning in ("reason", "notes"):
            parts.append(text)
        elif column.meaning == "storyteller_notes":  # the player can read a reason
            message = _("The column “%(name)s” is left out, since players read their own ledgers.")
            reading.warn(message, name=cells.short(column.heading))
        else:
            parts.append(f"{cells.short(column.heading)}: {text}")
            message = _("The column “%(name)s” is kept as text in each entry’s reason.")
            reading.warn(message, name=cells.short(column.heading))
    return " · ".join(parts)
