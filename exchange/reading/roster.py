"""A spreadsheet with one row a character."""

from django.utils.translation import gettext as _

from characters.forms.typed_traits import rated, read_traits
from characters.models.character import named_trait
from exchange.reading import cells, limits
from exchange.reading.builder import SheetBuilder
from exchange.reading.columns import FIGURES, KNOWN, TEXTS, Table
from exchange.reading.limits import Unreadable
from exchange.reading.totals import check_sums
from exchange.reading.values import Column, Reading
from exchange.reading.words import STATUSES, key
from rulebook.character.sheet import IDENTITY, kind_of, slug_of
from rulebook.core import xp

SHEET_COLUMNS = ("attribute", "discipline", "potency", "powers", "list")
XP_COLUMNS = (*FIGURES, "beats")


def has_sheets(table: Table) -> bool:
    return any(kind_of(column.meaning) in SHEET_COLUMNS for column in table.columns)


def says_xp(columns: list[Column]) -> bool:
    """“Total” or “Points” may count anything, unless the user says otherwise."""
    return any(x.chosen or x.meaning == "beats" or "xp" in key(x.heading) for x in columns)


def is_roster(table: Table) -> bool:
    """Skills prove nothing: an influence tracker has Finance and Politics too, and often a clan."""
    if has_sheets(table) or says_xp(table.having(*XP_COLUMNS)):
        return True
    vague = [x for x in table.columns if x.example and kind_of(x.meaning) in (*TEXTS, "skill")]
    telling = table.having("clan", "creature") or len(table.having(*XP_COLUMNS)) > 1
    return bool(telling) and len(vague) * 4 < len(table.columns)


def read_roster(reading: Reading, table: Table) -> None:
    rows = table.filled_rows(reading, limits.MAX_CHARACTERS)
    limits.check_counts(characters=len(rows))
    check_sums(reading, table, rows, table.having(*XP_COLUMNS))
    for number, row in reading.counted(_("Step 1 of 2, reading characters"), rows):
        builder = SheetBuilder(reading, table.cell(row, "name"), table.place(number))
        builder.incoming.secrets += table.secrets.get(number, ())
        totals: dict[str, int] = {}
        for column in table.columns:
            if text := row[column.index]:
                try:
                    _take(builder, column, text, totals)
                except ValueError as error:
                    raise Unreadable(f"{table.place(number, column)}: {error}") from None
        if sum(map(bool, row)) == 1:
            builder.warn(_("This row holds nothing but a name."))
        _settle(builder, totals)
        builder.finish()


def _take(builder: SheetBuilder, column: Column, text: str, totals: dict[str, int]) -> None:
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
        amount = cells.amount(text)
        if totals.setdefault(meaning, amount) != amount:
            builder.detail(column.heading, text)
            message = _("Two columns disagree. The first is taken, and “%(name)s” stays as text.")
            builder.warn(message, name=cells.short(column.heading))
    elif meaning.endswith("notes"):
        builder.note(text, meaning)
        if meaning == "storyteller_notes":
            builder.incoming.withheld.append((column.heading, text))
    elif meaning.startswith("list:"):
        _take_list(builder, column, text)
    else:
        _take_words(builder, column, text)


def _take_list(builder: SheetBuilder, column: Column, text: str) -> None:
    kind, words = slug_of(column.meaning), builder.reading.words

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
        # A column called Status may as well hold standing in the city.
        case _ if key(column.heading) == "status" and key(text) in STATUSES:
            builder.status(text)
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


def _settle(builder: SheetBuilder, totals: dict[str, int]) -> None:
    """Any two of earned, spent and unspent give the third."""
    beats = totals.pop("beats", 0) * xp.BEAT // 100
    if beats:
        builder.reading.warn(
            _("Each Beat is a fifth of an XP, and adds to what is earned and unspent.")
        )
    if "xp" in totals:
        taken_for = "available" if "earned" in totals else "earned"
        label = _("unspent") if taken_for == "available" else _("earned")
        if taken_for in totals:
            builder.detail(_("XP"), str(xp.number(totals["xp"])))
            label = _("text")
        totals.setdefault(taken_for, totals["xp"])
        builder.reading.warn(_("A column that says only XP is taken as %(what)s."), what=label)
    if not (totals or beats):
        return
    spent = abs(totals.get("spent", 0))
    earned = totals.get("earned", max(totals.get("available", 0) + spent, 0))
    available = totals.get("available", earned - spent)
    if totals.keys() == {"earned"}:
        builder.reading.warn(
            _("Where the file gives only XP earned, all of it is taken as unspent.")
        )
    if "earned" not in totals and "spent" not in totals:
        builder.warn(_("Only unspent XP is given, so that is also taken as all that was earned."))
    if "spent" in totals and earned - spent != available:
        message = _(
            "%(earned)s XP earned less %(spent)s spent is not the %(left)s that the file leaves. "
            "Earned and unspent are taken."
        )
        builder.warn(
            message, earned=xp.number(earned), spent=xp.number(spent), left=xp.number(available)
        )
    builder.incoming.earned, builder.incoming.available = earned + beats, available + beats
