"""A spreadsheet with one row a character."""

import re
from dataclasses import dataclass, field
from email.utils import parseaddr

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import RosterAddress
from characters.models.character import named_trait
from exchange.reading import cells, limits
from exchange.reading.builder import SheetBuilder
from exchange.reading.columns import Table
from exchange.reading.grids import Row
from exchange.reading.headings import DOTS, FIGURES, KNOWN, SHEET_KINDS, TEXTS, says_xp
from exchange.reading.limits import Unreadable
from exchange.reading.roster_xp import settle_xp
from exchange.reading.total_rows import without_totals
from exchange.reading.values import Column, ImportedBond, Reading
from exchange.reading.words import STATUSES, key
from rulebook.character.sheet import IDENTITY, kind_of, slug_of
from rulebook.core.typed_traits import FULL, rated, read_traits
from rulebook.story.boons import MAX_STATUS

XP_COLUMNS = (*FIGURES, "beats")
SECTIONS = {"pc", "npc", "spc", "player", "character", "visitor", "guest", "other", "independent"}
SECTIONS |= {"camarilla", "anarch", "sabbat", "unaligned", *STATUSES}


@dataclass
class RowReader:
    builder: SheetBuilder
    row: list[str]
    dots: dict[int, Column]  # the column that rates each list's one trait
    xp: list[tuple[Column, int]] = field(default_factory=list)


def has_sheets(table: Table) -> bool:
    return any(kind_of(column.meaning) in SHEET_KINDS for column in table.columns)


def is_roster(table: Table) -> bool:
    """Skills prove nothing: an influence tracker has Finance and Politics too, and often a clan."""
    if has_sheets(table) or says_xp(table.having(*XP_COLUMNS)):
        return True
    vague = [x for x in table.columns if x.example and kind_of(x.meaning) in (*TEXTS, "skill")]
    telling = table.having("clan", "creature") or len(table.having(*XP_COLUMNS)) > 1
    return bool(telling) and len(vague) * 4 < len(table.columns)


def character_rows(reading: Reading, table: Table) -> list[Row]:
    rows = table.filled_rows(reading, limits.MAX_CHARACTERS)
    rows = without_totals(reading, table, rows, table.having(*XP_COLUMNS, "game_xp"))
    limits.check_counts(characters=len(rows))
    return rows


def read_roster(reading: Reading, table: Table, rows: list[Row]) -> None:
    bare = {number for number, row in rows if sum(map(bool, row)) == 1}
    dots = _paired(table)
    for number, row in reading.counted(_("Step 1 of 2, reading characters"), rows):
        may_be_title = number in bare or (
            not _has_figures(row) and _names_a_section(reading, table.name(row))
        )
        if may_be_title and len(bare) < len(rows) and _is_title(reading, table, number, row):
            continue
        builder = SheetBuilder(reading, table.cell(row, "name"), table.place(number))
        builder.incoming.secrets += table.secrets.get(number, ())
        reader = RowReader(builder, row, dots)
        for column in (
            *dots.values(),
            *table.columns,
        ):  # so that bad dots are named by their column
            if text := row[column.index]:
                try:
                    _take(reader, column, text)
                except ValueError as error:
                    raise Unreadable(f"{table.place(number, column)}: {error}") from None
        if number in bare:
            builder.warn(_("This row holds nothing but a name."))
        if not reading.visiting:
            settle_xp(builder, reader.xp)
        builder.finish()


def _has_figures(row: list[str]) -> bool:
    has_dots = not set(FULL).isdisjoint("".join(row))
    return has_dots or any(map(cells.amount_in, row))


def _names_a_section(reading: Reading, name: str) -> bool:
    for form in (name, name.rstrip(": ").removesuffix("s").removesuffix("S")):
        if key(form) in SECTIONS or any(reading.words.slug(x, form) for x in ("clan", "creature")):
            return True
        if any(reading.rules.traits.entry(named_trait(x, form[:80])) for x in ("sect", "covenant")):
            return True
    return False


def _is_title(reading: Reading, table: Table, number: int, row: list[str]) -> bool:
    """For a row with no dots and no XP, among rows that have more."""
    name = cells.short(table.name(row))
    if sum(map(bool, row)) == 1 and _names_a_section(reading, name):
        reading.warn(_("This is the title of a section, and no character."), name)
        return True
    answer = reading.ask(
        "bare-names",
        _("%(place)s has “%(name)s”, but no dots or XP."),
        {"titles": _("Titles or notes: leave them out"), "characters": _("Characters")},
        place=table.place(number),
        name=name,
    )
    return answer == "titles"


def _paired(table: Table) -> dict[int, Column]:
    """“Merit Dots 2” goes with “Merit 2”, and any other with the nearest list on its left."""
    lists = [x for x in table.columns if x.meaning.startswith("list:")]
    pairs: dict[int, Column] = {}
    for column in table.having("dots"):
        free = [x for x in lists if x.index not in pairs]
        subject = key(DOTS.sub("", column.heading))
        namesakes = [x for x in free if key(x.heading) == subject]
        if not (partners := namesakes or [x for x in free if x.index < column.index][::-1]):
            message = _("The column “%(name)s” holds dots, but no column names their trait.")
            raise Unreadable(message, name=cells.short(column.heading))
        pairs[partners[0].index] = column
    return pairs


def _take(reader: RowReader, column: Column, text: str) -> None:
    builder = reader.builder
    meaning = column.meaning
    if meaning not in KNOWN:
        dots, remark = cells.rating(text)
        builder.detail(column.heading, remark)
        if not cells.is_nothing(text):
            builder.rate(meaning, dots)
    elif cells.is_nothing(text):
        return
    elif meaning == "skip":
        builder.incoming.withheld.append((column.heading, text))
    elif meaning == "name":
        if cells.tidy(text) != builder.incoming.name:
            builder.for_staff(column.heading, text)
            message = _("Two columns give a name. The second goes in the storytellers’ notes.")
            builder.warn(message)
    elif meaning in IDENTITY:
        builder.identity(meaning, text)
    elif meaning in XP_COLUMNS:
        reader.xp.append((column, cells.amount(text)))
    elif meaning == "dots":
        cells.rating(text)  # only checked: it is read with the column that names the trait
    elif meaning == "game_xp":
        return  # read as a log
    elif meaning.endswith("notes"):
        builder.note(text, meaning)
        if meaning == "storyteller_notes":
            builder.incoming.withheld.append((column.heading, text))
    elif meaning.startswith("list:"):
        rating = reader.row[reader.dots[column.index].index] if column.index in reader.dots else ""
        if cells.is_nothing(rating):
            _take_list(builder, column, text)
        else:
            builder.trait(slug_of(meaning), text, cells.rating(rating)[0])
    else:
        _take_words(builder, column, text)


def _take_list(builder: SheetBuilder, column: Column, text: str) -> None:
    kind = slug_of(column.meaning)
    words = builder.reading.words

    def lowest(name: str) -> int:
        entry = builder.rules.traits.entry(named_trait(kind, name))
        return entry.dots[0] if entry else 1

    if kind not in ("attribute", "skill", "discipline"):
        for name, dots in read_traits(text, kind, lowest):
            if not cells.is_nothing(name):
                builder.trait(kind, name, dots)
            if dots == 1 and name[-1:].isdigit() and kind != "specialty":
                builder.warn(
                    _("“%(name)s” is taken as a name, with one dot."), name=cells.short(name)
                )
        return
    for item in cells.items(text):
        whole = words.slug(kind, rated(item)[0])  # a chronicle's own may have any name
        for name, given in map(rated, [item] if whole else cells.listed_items(item)):
            bare, bracket, remark = name.partition(" (")
            if bracket and not words.slug(kind, name) and words.slug(kind, bare):
                builder.detail(name := bare, f"({remark}")
            if given is not None:
                builder.trait(kind, name, given)
            elif words.slug(kind, name):
                builder.trait(kind, name, 1)
                builder.warn(_("%(name)s is listed with no dots, and is given one."), name=name)
            else:
                builder.unknown(_("trait"), name, column.heading, name)


def _take_words(builder: SheetBuilder, column: Column, text: str) -> None:
    match column.meaning:
        case "player":
            builder.incoming.player = cells.tidy(text)
        case "email":
            _take_address(builder, column, text)
        case "listed":
            builder.incoming.listed = text.lower() not in ("no", "n", "false", "0")
        case "powers":
            for item in cells.items(text):
                whole = builder.reading.words.slug("power", item)
                for name in [item] if whole else cells.items(item):
                    builder.power(name)
        case "signs":
            builder.signs(text.splitlines())
        case "details":
            for label, colon, rest in (line.partition(":") for line in text.splitlines()):
                builder.detail(*(label, rest) if colon else (column.heading, label))
        case "field":
            builder.detail(column.heading, text)
        case "status":
            builder.status({"yes": "active", "no": "retired"}.get(text.lower(), text))
        case "court_status":
            _take_status(builder, column, text)
        case "bonds" if not builder.reading.own:
            _take_bonds(builder, column, text)
        case _ if column.meaning == "text" or builder.reading.own:
            builder.detail(column.heading, text)
            message = _(
                "The column “%(name)s” stays on the sheets as text, which the player reads."
            )
            builder.reading.warn(message, name=cells.short(column.heading))
        case _:
            builder.for_staff(column.heading, text)
            message = _(
                "The column “%(name)s” is not known here, so it goes in the storytellers’ notes. "
                "To show it to players, take it for “%(text)s”."
            )
            builder.reading.warn(message, name=cells.short(column.heading), text=KNOWN["text"][0])


def _take_address(builder: SheetBuilder, column: Column, text: str) -> None:
    """Whoever reads that mailbox gets the sheet, so nothing is guessed."""
    incoming = builder.incoming
    if builder.reading.own or builder.reading.visiting:  # there is nobody to invite
        builder.leave_out([column.heading])
        return
    _name, address = parseaddr(cells.tidy(text).removeprefix("mailto:"))
    is_only_one = text.count("@") == 1 and incoming.email.lower() in ("", address.lower())
    if is_only_one and address in text and _is_address(address):
        incoming.email = address
        incoming.withheld.append((column.heading, text))
    else:
        builder.for_staff(column.heading, text)
        message = _(
            "“%(name)s” is not one email address for this player, so it goes in the "
            "storytellers’ notes."
        )
        builder.warn(message, name=cells.short(text))


def _is_address(text: str) -> bool:
    try:
        RosterAddress(address=text).clean_fields(exclude=["character"])
    except ValidationError:
        return False
    return True


def _take_status(builder: SheetBuilder, column: Column, text: str) -> None:
    """A column called Status may say who is in play, or hold standing in the city."""
    if key(text) in STATUSES:
        builder.status(text)
        return
    try:
        dots, remark = cells.rating(text)
    except ValueError:
        dots = rated(text)[1] or 0
        remark = text
    if builder.reading.own:  # a player's own file sets no status
        builder.detail(column.heading, text)
        return
    builder.incoming.court_status = min(dots, MAX_STATUS)
    if remark or dots > MAX_STATUS:
        builder.for_staff(column.heading, text)
        message = _(
            "Status runs from 0 to 5. What else its cell says goes in the storytellers’ notes."
        )
        builder.warn(message)


def _take_bonds(builder: SheetBuilder, column: Column, text: str) -> None:
    for item in cells.items(text):
        donor, drinks = rated(re.sub(r"(?i)\b(level|stage|step) ", "", item))
        bond = ImportedBond(donor, drinks, f"{column.heading}: {item}")
        builder.incoming.bonds.append(bond)
