"""Which column of a spreadsheet is which."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from chronicles.queries.settings import KIND_NAMES
from exchange.reading import limits
from exchange.reading.cells import amount_in, is_error, is_nothing, short, tidy
from exchange.reading.grids import TOP, Row, letter
from exchange.reading.limits import Unreadable
from exchange.reading.secret_text import SecretText
from exchange.reading.values import Column, Reading
from exchange.reading.words import key, kind_named
from rulebook.character.sheet import BARE_TRAITS, trait_name
from rulebook.rulesets.rules import Rules

MAX_OFFERED = 1800  # columns of all tabs together: each is a field in the preview's form
# Each meaning, its label, and the headings that it goes by.
KNOWN = {
    "name": (gettext_lazy("Character"), "name, character, character name, pc, pc name, char"),
    "player": (gettext_lazy("Player"), "player, player name, played by, username"),
    "status": (gettext_lazy("In play"), "in play, character status"),
    "listed": (gettext_lazy("Listed"), "listed"),
    "creature": (gettext_lazy("Creature"), "creature, creature type, splat"),
    "clan": (gettext_lazy("Clan"), "clan"),
    "chosen_discipline": (gettext_lazy("Chosen Discipline"), "chosen discipline"),
    "earned": (
        gettext_lazy("XP earned"),
        "xp earned, earned xp, earned, xp total, total xp, total, xp gained, gained, awarded, "
        "xp awarded, total earned, total xp earned, running total, cumulative, cumulative xp",
    ),
    "spent": (
        gettext_lazy("XP spent"),
        "xp spent, spent xp, spent, xp used, used xp, xp cost, total spent, total xp spent",
    ),
    "available": (
        gettext_lazy("XP unspent"),
        "xp unspent, unspent xp, unspent, xp left, xp available, available xp, available, "
        "xp remaining, remaining xp, remaining, current xp, xp balance, balance, running balance",
    ),
    "beats": (gettext_lazy("Beats"), "beats, beat"),
    "powers": (gettext_lazy("Powers"), "powers, discipline powers, devotions, rites"),
    "list:attribute": (gettext_lazy("Attributes"), "attributes"),
    "list:skill": (gettext_lazy("Skills"), "skills, abilities"),
    "list:discipline": (gettext_lazy("Disciplines"), "disciplines"),
    "list:merit": (KIND_NAMES["merit"], "merits"),
    "list:flaw": (KIND_NAMES["flaw"], "flaws"),
    "list:background": (KIND_NAMES["background"], "backgrounds"),
    "list:specialty": (KIND_NAMES["specialty"], "specialties, specialities"),
    "list:ritual": (KIND_NAMES["ritual"], "rituals"),
    "list:ceremony": (KIND_NAMES["ceremony"], "ceremonies"),
    "list:advantage": (KIND_NAMES["advantage"], "background advantages"),
    "list:disadvantage": (KIND_NAMES["disadvantage"], "background disadvantages"),
    "list:loresheet": (KIND_NAMES["loresheet"], "loresheets"),
    "list:coil": (KIND_NAMES["coil"], "coils"),
    "list:scale": (KIND_NAMES["scale"], "scales"),
    "list:bane": (KIND_NAMES["bane"], "banes"),
    "details": (gettext_lazy("Details"), "details"),
    "field": (
        gettext_lazy("The sheet’s field of that name"),
        "concept, sire, ambition, desire, conviction, convictions, touchstone, touchstones, "
        "aspiration, aspirations, sect, predator, predator type, covenant, dirge, mask, "
        "mystery, coterie",
    ),
    "signs": (gettext_lazy("Signs of the Beast"), "signs of the beast"),
    "public_notes": (gettext_lazy("Public notes"), "public notes"),
    "notes": (gettext_lazy("Notes"), "notes, note, private notes, comment, comments"),
    "storyteller_notes": (
        gettext_lazy("Storyteller notes"),
        "storyteller notes, st notes, gm notes, staff notes, secrets, secret",
    ),
    "date": (gettext_lazy("Date"), "date, when, timestamp, game date"),
    "xp": (gettext_lazy("XP"), "xp, amount, change, xp change, xp amount, points"),
    "kind": (gettext_lazy("Kind of entry"), "kind of entry, kind, type, entry type"),
    "reason": (gettext_lazy("Reason"), "reason, description, for, why, event"),
    "their_xp": (gettext_lazy("XP of the character in the heading"), ""),
    "staff_text": (gettext_lazy("Text for storytellers only"), ""),
    "text": (gettext_lazy("Text that the player reads"), ""),
    "skip": (gettext_lazy("Leave out"), ""),
}
HEADINGS = {
    key(x): meaning for meaning, (_l, names) in KNOWN.items() for x in names.split(", ") if x
}
UNKNOWN = "staff_text"  # until somebody says otherwise
TEXTS = (UNKNOWN, "text")
FIGURES = ("xp", "earned", "spent", "available")
NUMBERED = re.compile(r"(.+?)[ #_(]*[0-9]{1,2}\)?:?")  # “Merit 1”, “Merit 2”
TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "totalxp", "xptotal"}
LEFT = ("balance", "remaining", "unspent", "available", "left")
SUMS = TOTALS | {
    *(f"total{xp}{x}" for xp in ("", "xp") for x in ("earned", "awarded", "spent", *LEFT)),
    *(way % x for way in ("%s", "xp%s", "%sxp", "current%s", "closing%s") for x in LEFT),
}
UNSHOWN = ("storyteller_notes", "staff_text", "skip")  # meanings that no player reads
PROSE = ("notes", "public_notes", "details", "field", "signs", "reason", "text")
MARKS = SecretText()

# Beside “Character”, “Name” is likely the player's. Beside “Name”, “PC” is likely a tick box.
SURENESS = {"name": 1, "pc": 0, "char": 0}


def meanings(rules: Rules) -> dict[str, str]:
    """Whatever a column can be taken for, with its label."""
    traits = [
        *BARE_TRAITS,
        *(f"attribute:{slug}" for slug in rules.ruleset.attribute_slugs),
        *(f"skill:{slug}" for slug in rules.ruleset.skill_slugs),
        *(f"discipline:{slug}" for slug in rules.disciplines),
    ]
    labels = {meaning: str(label) for meaning, (label, _names) in KNOWN.items()}
    return labels | {trait: trait_name(rules, trait) for trait in traits}


def guess(reading: Reading, heading: str) -> str:
    plain = re.sub(r"(?i)\bexp(eriences?)?\b", "xp", heading[:200])
    if key(plain) == "mask" and "mask" not in reading.rules.ruleset.choices:
        return UNKNOWN  # a Background here, whose column may hold dots or a secret name
    return HEADINGS.get(key(plain)) or reading.words.trait(heading) or _list(plain) or UNKNOWN


def _list(heading: str) -> str | None:
    """Numbered columns are one list."""
    if not (numbered := NUMBERED.fullmatch(heading)):
        return None
    one = key(numbered[1])
    found = HEADINGS.get(re.sub("y$", "ie", one) + "s") or HEADINGS.get(one, "")
    return found if found.startswith(("list:", "powers")) or found.endswith("notes") else None


def _guesses(reading: Reading, header: list[str], examples: list[str]) -> list[str]:
    found = [guess(reading, heading) for heading in header]
    # Of several columns that may name the character, only the surest does.
    names = {i: SURENESS.get(key(x), 2) for i, x in enumerate(header) if found[i] == "name"}
    surest = max(names.values(), default=0)
    found = [UNKNOWN if names.get(i, surest) < surest else x for i, x in enumerate(found)]
    if {"date", "reason"} & {*found} and {*FIGURES} & {*found}:
        for index, (heading, example) in enumerate(zip(header, examples, strict=True)):
            if found[index] == UNKNOWN and key(heading) in ("cost", "costs", "debit"):
                found[index] = "spent"
            elif found[index] == UNKNOWN and "kind" not in found and kind_named(example):
                found[index] = "kind"
    # A log with no column of names or of amounts has one column for each character.
    amounts = [x for x, y in zip(header, found, strict=True) if y in (*FIGURES, "beats")]
    if not names and {"date", "reason"} & {*found} and {*map(key, amounts)} <= TOTALS:
        for index, (heading, example) in enumerate(zip(header, examples, strict=True)):
            if found[index] == UNKNOWN and heading and amount_in(example) is not None:
                found[index] = "their_xp"
    return ["text" if x == UNKNOWN and reading.own else x for x in found]


def likeness(reading: Reading, row: list[str]) -> tuple[int, int]:
    """How like a header a row is. With no known heading anywhere, the fullest row wins."""
    filled = [cell for cell in row[: limits.MAX_COLUMNS] if cell]
    known = {guess(reading, cell) for cell in filled} - {UNKNOWN}
    return len(known) * (len(known) > 1) + ("name" in known and len(filled) > 1), len(filled)


@dataclass
class Table:
    tab: str  # empty where there is only one
    columns: list[Column]
    rows: Iterator[Row]
    title: list[Row]  # what stands above the header
    owner: str = ""  # of a log that has no column of names
    totals: list[Row] = field(default_factory=list)  # rows that sum others, once those are read
    secrets: dict[int, list[str]] = field(default_factory=dict)  # cells with [ST] text, by row

    def having(self, *wanted: str) -> list[Column]:
        return [column for column in self.columns if column.meaning in wanted]

    @cached_property
    def _indexes(self) -> dict[str, list[int]]:
        return {x.meaning: [y.index for y in self.having(x.meaning)] for x in self.columns}

    def cell(self, row: list[str], meaning: str) -> str:
        for index in self._indexes.get(meaning, ()):
            if row[index]:
                return row[index]
        return ""

    def name(self, row: list[str]) -> str:
        return self.owner or self.cell(row, "name")

    def place(self, number: int, column: Column | None = None) -> str:
        place = _("Row %(row)d") % {"row": number}
        if column:
            facts = {"row": place, "letter": letter(column.index), "heading": short(column.heading)}
            place = _("%(row)s, column %(letter)s (%(heading)s)") % facts
        return f"{short(self.tab)}: {place}" if self.tab else place

    def filled_rows(self, reading: Reading, most: int, amounts: Sequence[Column] = ()) -> list[Row]:
        """One more than `most` at the most.

        A row with no name is a blank template, and is worth a warning only if it has `amounts`.
        """
        names, width, found = self.having("name"), len(self.columns), list[Row]()
        nameless, begun, dates = list[int](), set[str](), self.having("date")
        others = self.having("name", "date", "kind", "reason", "notes", *TEXTS)
        headed = [x for x in self.columns if x.meaning not in TEXTS]
        for number, row in self.rows:
            row += [""] * (width - len(row))
            if all(row[x.index] == x.heading for x in headed):  # the header again
                continue
            self._take_secrets(reading, number, row)
            named = any(row[x.index].strip("-–—¬`_*= ") for x in names)
            word = _summing(row, names if named and not amounts else others)
            # A log may open with the total that older books came to.
            opens = word and amounts and self.name(row) not in begun and (named or self.owner)
            dated = opens and any(row[x.index][-1:].isdigit() for x in dates)
            if opens and word != self.name(row) and (dated or key(word) not in TOTALS):
                message = _("%(place)s is their first, so “%(word)s” is taken as an entry.")
                reading.warn(message, place=self.place(number), word=short(word))
                word = ""
            begun.add(self.name(row))
            if word:
                self.totals.append((number, row))
                limits.at_most(len(self.totals), most, _("rows of totals"))
            elif names and not named:
                if any(not is_nothing(row[x.index].strip("0.,")) for x in amounts):
                    nameless.append(number)
            elif any(is_error(row[x.index]) for x in names):
                nameless.append(number)
            elif any(row[width:]):
                message = _(
                    "%(place)s has more cells than the header has columns. "
                    "Put quotation marks round any cell that holds the separator."
                )
                raise Unreadable(message, place=self.place(number))
            else:
                found.append((number, row))
                limits.at_most(len(found) * width, limits.MAX_CELLS, _("cells"))
                if len(found) > most:
                    break
        if nameless:
            message = _("%(place)s has no name, and is left out. Such rows: %(count)d.")
            reading.warn(message, place=self.place(nameless[0]), count=len(nameless))
        return found

    def _take_secrets(self, reading: Reading, number: int, row: list[str]) -> None:
        for column in self.columns if "[" in "".join(row) else ():
            text = row[column.index]
            if column.meaning not in UNSHOWN and MARKS.has(text):
                self.secrets.setdefault(number, []).append(f"{column.heading}: {tidy(text)}")
                row[column.index] = MARKS.public(text)
                reading.warn(_("Text that is marked [ST] goes in the storytellers’ notes."))


def _summing(row: list[str], labels: list[Column]) -> str:
    """The cell that makes this a row of totals."""
    for column in labels:
        if key(row[column.index]) in SUMS:
            return row[column.index]
    return ""


def table(reading: Reading, tab: str, rows: Iterator[Row], hidden: Container[int]) -> Table | None:
    if not (top := list(islice(rows, TOP))):
        return None
    start = max(range(len(top)), key=lambda index: likeness(reading, top[index][1]))
    header, below = top[start][1], top[start + 1 :]
    limits.at_most(len(header), limits.MAX_COLUMNS, _("columns"))
    chosen, known = reading.choices.columns, meanings(reading.rules)
    by_heading = {key(heading): meaning for heading, meaning in chosen.items() if len(heading) > 2}
    examples = [
        next((row[index] for _n, row in below if row[index : index + 1] > [""]), "")
        for index in range(len(header))
    ]
    columns, guesses = [], _guesses(reading, header, examples)
    for index, (heading, guessed) in enumerate(zip(header, guesses, strict=True)):
        place = f"{tab}!{letter(index)}" if tab else letter(index)
        if index in hidden and guessed in PROSE and not reading.own:
            guessed = UNKNOWN
            message = _("The column “%(name)s” is hidden, so it is taken for the storytellers’.")
            reading.warn(message, name=short(heading))
        meaning = chosen.get(place) or by_heading.get(key(heading)) or guessed
        if meaning not in known:
            message = _("A column cannot be taken for “%(meaning)s”.")
            raise Unreadable(message, "columns", meaning=short(meaning))
        heading = heading or _("Column %(letter)s") % {"letter": letter(index)}
        columns.append(
            Column(index, place, heading, meaning, short(examples[index]), meaning != guessed)
        )
    if len(reading.columns) + len(columns) <= MAX_OFFERED:
        reading.columns += columns
    return Table(tab, columns, chain(below, rows), top[:start])


def check_choices(reading: Reading, tables: list[Table]) -> None:
    """Refuses a choice that names no column, or the guess would be used in silence."""
    places = {column.key for one in tables for column in one.columns}
    headings = {key(column.heading) for one in tables for column in one.columns}
    for name in reading.choices.columns:
        if name not in places and not (len(name) > 2 and key(name) in headings):
            raise Unreadable(_("This file has no column “%(name)s”."), "columns", name=short(name))
