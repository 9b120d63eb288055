"""An XP log: one row an entry, with characters named in a column, in headings, or by the tab."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from django.utils.translation import gettext as _

from characters.models import Kind
from characters.models.journal import StockReason
from exchange.reading import cells, limits, total_rows, totals
from exchange.reading.amounts import ColumnRoles
from exchange.reading.columns import Table
from exchange.reading.dates import Calendar
from exchange.reading.figures import Figures, amounts_in, may_count
from exchange.reading.grids import Row
from exchange.reading.headings import AMOUNTS, LOG_TOTALS, TEXTS, is_generic, says_xp
from exchange.reading.roster import has_sheets
from exchange.reading.values import CharacterLog, Column, Line, Reading, Total
from exchange.reading.words import key
from rulebook.core.words import fold

READ = ("name", "date", *AMOUNTS, *LOG_TOTALS, "their_xp", "kind", "skip")
IN_THE_REASON = ("text", "notes", "public_notes")
SPENDING = re.compile(r"(xp )?(spen[dt]|bought|purchased?)\b", re.IGNORECASE)
TOTAL_MEANINGS = {"unspent": "available", "earned": "total_earned", "spent": "total_spent"}
LATEST = datetime.max.replace(tzinfo=UTC)


def is_log(table: Table) -> bool:
    own = table.having("xp", "beats")
    amounts = own or table.having("earned", "spent", "total_earned")
    described = (
        table.having("date", "reason") if own or not table.having("name") else table.having("date")
    )
    if not (amounts and described) or has_sheets(table):
        return False
    unknown = any(x.example and cells.amount_in(x.example) is None for x in table.having(*TEXTS))
    return says_xp(amounts) or len(amounts) > 1 or not unknown


def read_log(reading: Reading, table: Table) -> None:
    rows = table.filled_rows(reading, limits.MAX_ENTRIES, table.having(*AMOUNTS))
    LogReader(reading, table, rows, _calendar(reading, table, rows)).read()


def read_columns(reading: Reading, table: Table) -> None:
    """Each character's column is a log of its own, which shares the dates and reasons."""
    theirs = table.having("their_xp")
    sums = table.having(*AMOUNTS, *LOG_TOTALS)
    rows = table.filled_rows(reading, limits.MAX_ENTRIES, theirs)
    calendar = _calendar(reading, table, rows)
    # Figures that are nobody's, such as a game's number, are no XP.
    shared = [replace(x, chosen=True) for x in table.columns if x not in theirs and x not in sums]
    for column in theirs:
        hers = replace(column, meaning="xp", chosen=True)
        own = replace(table, columns=[*shared, hers], owner=column.heading)
        if filled := [x for x in rows if not cells.is_nothing(x[1][column.index])]:
            LogReader(reading, own, filled, calendar).read()
    for column in sums:
        for number, row in rows:
            reckoned = sum(cells.amount_in(row[x.index]) or 0 for x in theirs)
            if (stated := cells.amount_in(row[column.index])) not in (None, reckoned):
                place = table.place(number, column)
                total_rows.ask_about_grand_total(reading, place, stated or 0, reckoned)


def _calendar(reading: Reading, table: Table, rows: list[Row]) -> Calendar:
    dated = table.having("date")
    for column in dated[1:]:
        if column.example:
            message = _("The column “%(name)s” is left out. Entries are dated by “%(taken)s”.")
            name = cells.short(column.heading)
            taken = cells.short(dated[0].heading)
            reading.warn(message, name=name, taken=taken)
    days = (row[dated[0].index] for _number, row in rows) if dated else ()
    return Calendar(days, reading.zone, reading.choices.dates)


class LogReader:
    def __init__(self, reading: Reading, table: Table, rows: list[Row], calendar: Calendar) -> None:
        limits.check_counts(entries=len(rows) + sum(len(x.lines) for x in reading.log.values()))
        self.reading = reading
        self.table = table
        self.calendar = calendar
        self.log = Figures(table, rows)
        self.dated = next(iter(table.having("date")), None)
        self.amounts: list[Column] = []
        self.purposes: dict[int, str] = {}  # by column, where several hold awards
        self.ends: list[tuple[str, Total]] = []  # where each character's running totals end

    def read(self) -> None:
        reading = self.reading
        log = self.log
        labelled = total_rows.labels(self.table, log.rows)
        plain = [x for x in range(len(log.rows)) if x not in labelled]
        self.amounts, checks = ColumnRoles(reading, log, plain).settle()
        for column in self.amounts:
            if log.has_both_signs(column):
                self._ask_about_signs(column)
        if len(gains := [x for x in self.amounts if x.meaning in ("xp", "earned")]) > 1:
            specific = (x for x in gains if not is_generic(x.heading))
            self.purposes = {x.index: cells.short(x.heading) for x in specific}
        self._ask_about_spends(plain)
        entries = total_rows.TotalRows(reading, log, self.amounts).entries(labelled)
        for column in self.amounts:
            amounts_in(self.table, column, (log.rows[x] for x in entries))
            if column.meaning == "beats":
                reading.warn(_("Each Beat is taken as a fifth of an XP."))
        # What was earned comes first, so that the rest of a difference is spending.
        for column in sorted(checks, key=lambda x: may_count(x) != ["earned"]):
            self._reconcile(column, entries)
        self._write(entries, {x for x in labelled if labelled[x].text})
        for name, total in self.ends:
            reading.log[name].totals.append(total)

    def _ask_about_signs(self, column: Column) -> None:
        answer = self.reading.ask(
            f"signs-{column.key}",
            _("“%(name)s” has amounts of both signs."),
            {"refunds": _("The negative ones are refunds"), "spends": _("They are all spends")},
            name=cells.short(column.heading),
        )
        if answer == "spends":
            self.log.refunding.discard(column.index)
        else:
            self.log.refunding.add(column.index)

    def _ask_about_spends(self, positions: list[int]) -> None:
        """For rows that would be awards only because nothing says otherwise."""
        log = self.log
        if not (signed := [x for x in self.amounts if x.meaning == "xp"]):
            return
        shows_spends = any(
            xp < 0 for position in positions for _kind, xp in log.amounts(position, self.amounts)
        )
        options = {"award": _("An award"), "spend": _("A spend")}
        for position in positions:
            row = log.rows[position][1]
            said = self.table.cell(row, "kind")
            reason = self.table.cell(row, "reason")
            if log.kinds[position]:
                continue
            if SPENDING.match(reason):
                question = "spends"
            elif not shows_spends and not cells.is_nothing(said):
                question = f"kind-{key(said)[:30]}"
                reason = said
            else:
                continue
            if any(xp > 0 for _kind, xp in log.amounts(position, signed)):
                case = _("%(place)s says “%(text)s”, and has no minus sign.")
                facts = {"place": log.place(position), "text": cells.short(reason)}
                if self.reading.ask(question, case, options, **facts) == "spend":
                    log.kinds[position] = (Kind.SPEND, -1)

    def _reconcile(self, column: Column, entries: list[int]) -> None:
        log = self.log
        amounts_in(self.table, column, (log.rows[x] for x in entries))
        if self.amounts:
            fits = log.fits(column, log.moves(entries, self.amounts))
            drift = self._ask_about_slips(column, fits[0])
            message = _("The column “%(name)s” is a total. It checks the log, and is not XP.")
        else:
            in_time = sorted(entries, key=lambda position: self._moment(position) or LATEST)
            steps = log.stated(column, log.moves(in_time, []))
            fits = [totals.as_running_total(steps, may_count(column)[0])]
            for slip in (*fits[0].openings, *fits[0].slips):
                log.correct(slip, fits[0].counts)
            drift = {}
            message = _("The column “%(name)s” is a total. Each entry is how much it changed.")
        self.reading.warn(message, name=cells.short(column.heading))
        column.meaning = TOTAL_MEANINGS[fits[0].counts] if fits[0].runs else "row_total"
        counts = tuple(dict.fromkeys(fit.counts for fit in fits))
        for name, xp in fits[0].ends.items():
            self.ends.append((name, Total(column.heading, xp - drift.get(name, 0), counts)))

    def _ask_about_slips(self, column: Column, fit: totals.Fit) -> dict[str, int]:
        """Gives how far each character's total is out, where the entries are right."""
        drift: dict[str, int] = {}
        for slip in fit.slips:
            place = self.log.place(slip.position, column)
            if total_rows.total_is_right(self.reading, f"slips-{column.key}", place, slip):
                self.log.correct(slip, fit.counts)
            else:
                name = self.log.names[slip.position]
                drift[name] = drift.get(name, 0) + slip.stated - slip.reckoned
        return drift

    def _moment(self, position: int) -> datetime | None:
        if not self.dated:
            return None
        day = self.log.rows[position][1][self.dated.index]
        if known := self.calendar.known.get(day):
            return known
        if cells.is_nothing(day) or total_rows.names_a_total(day):
            return None
        return self.calendar.moment(day, self.log.place(position, self.dated))

    def _undated(self, position: int, above: datetime | None, name: str) -> datetime | None:
        if not above:
            self.reading.warn(_("An entry with no date is dated today."), name)
            return None
        answer = self.reading.ask(
            "undated",
            _("%(place)s has no date."),
            {"above": _("It has the date of the row above"), "today": _("Date it today")},
            place=self.log.place(position),
        )
        return above if answer == "above" else None

    def _own_log(self, position: int) -> CharacterLog:
        logs = self.reading.log
        folded = self.log.names[position]
        if folded not in logs:
            name = self.table.name(self.log.rows[position][1])
            place = self.log.place(position, next(iter(self.table.having("name", "xp")), None))
            is_tab = fold(name) == fold(self.table.tab)
            logs[folded] = CharacterLog(cells.short(name), place, is_tab=is_tab)
            limits.check_counts(characters=len(logs))
        return logs[folded]

    def _write(self, entries: list[int], labelled: set[int]) -> None:
        reading = self.reading
        log = self.log
        others = [x for x in self.table.columns if x.meaning not in READ]
        counted = set(entries)
        above = None
        positions = sorted(counted | log.corrections.keys())
        for position in reading.counted(_("Step 1 of 2, reading entries"), positions):
            own_log = self._own_log(position)
            amounts = log.amounts(position, self.amounts) if position in counted else []
            corrections = log.corrections.get(position, [])
            if not self.amounts:  # the totals are all that the log has
                amounts = corrections
                corrections = []
            if not (amounts or corrections or position in labelled):
                reading.warn(
                    _("%(place)s moves no XP, and is left out."), place=log.place(position)
                )
            if amounts:
                at = self._moment(position) or self._undated(position, above, own_log.name)
                above = at or above
                reason = self._reason(position, others, own_log, at)
                reasons = (
                    self._reasons(position, reason) if self.amounts else [reason] * len(amounts)
                )
                for (kind, xp), why in zip(amounts, reasons, strict=True):
                    own_log.lines.append(Line(kind, xp, why, at))
            for kind, xp in corrections:
                at = self._moment(position) or above
                own_log.lines.append(Line(kind, xp, StockReason.CORRECTION.value, at))

    def _reasons(self, position: int, reason: str) -> list[str]:
        """For each of a row's amounts. A heading such as “Costume” tells one from another."""
        return [
            " · ".join(filter(None, (reason, self.purposes.get(column.index))))
            for column in self.amounts
            if self.log.values[column.index][position]
        ]

    def _reason(
        self, position: int, columns: list[Column], own_log: CharacterLog, at: datetime | None
    ) -> str:
        """Whatever is for the storytellers goes in the log's secrets."""
        number, row = self.log.rows[position]
        reason, secrets = _texts(self.reading, columns, row)
        said = self.table.cell(row, "kind")
        if not self.log.kinds[position] and not cells.is_nothing(said):
            reason = " · ".join(filter(None, (reason, cells.tidy(said))))
            message = _(
                "The kind “%(name)s” is not known here, and stays in the reason. "
                "Such an entry is an award, or a spend if it is negative."
            )
            self.reading.warn(message, name=cells.short(said))
        if secrets := " · ".join(filter(None, (secrets, *self.table.secrets.get(number, ())))):
            entry = " ".join(filter(None, (f"{at:%Y-%m-%d}" if at else "", cells.short(reason))))
            own_log.secrets.append(" · ".join(filter(None, (entry, secrets))))
        return reason


def _texts(reading: Reading, columns: list[Column], row: list[str]) -> tuple[str, str]:
    """The reason, which the player reads, and what is for storytellers."""
    reason = []
    secrets = []
    for column in columns:
        if not (text := cells.tidy(row[column.index])):
            continue
        if column.meaning == "reason":
            reason.append(text)
            continue
        name = cells.short(column.heading)
        if column.meaning in IN_THE_REASON:
            reason.append(f"{name}: {text}" if column.meaning == "text" else text)
            message = _(
                "The column “%(name)s” goes in each entry’s reason, which the player reads."
            )
            reading.warn(message, name=name)
        else:
            secrets.append(f"{name}: {text}")
            message = _(
                "The column “%(name)s” goes in the storytellers’ notes, and not the XP log."
            )
            reading.warn(message, name=name)
    return " · ".join(reason), " · ".join(secrets)
