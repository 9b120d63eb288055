"""What a spreadsheet's headings mean."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext_lazy

from characters.queries.story import CHOICE_NAMES, OTHER_SPELLINGS, STORY_NAMES
from chronicles.queries.settings import KIND_NAMES
from exchange.reading import limits
from exchange.reading.cells import amount_in
from exchange.reading.dates import date_in
from exchange.reading.values import Column, Reading
from exchange.reading.words import key, kind_named
from rulebook.character.sheet import BARE_TRAITS, kind_of, trait_name
from rulebook.rulesets.rules import Rules

# Each meaning, its label, and the headings that it goes by.
KNOWN = {
    "name": (gettext_lazy("Character"), "name, character, character name, pc, pc name, char"),
    "player": (gettext_lazy("Player"), "player, player name, played by, username"),
    "email": (
        gettext_lazy("Player’s email, for an invite"),
        "email, emails, email address, mail, mail address, player email, players email, "
        "player email address, players email address, contact email, your email",
    ),
    "status": (gettext_lazy("In play"), "in play, character status"),
    "court_status": (
        gettext_lazy("Status at court"),
        "status, court status, city status, status at court, standing",
    ),
    "bonds": (
        gettext_lazy("Blood bonds"),
        "blood bond, blood bonds, bond, bonds, bound to, blood bound to, regnant, vinculum",
    ),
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
    "dots": (gettext_lazy("Dots of the trait in another column"), ""),
    "details": (gettext_lazy("Details"), "details"),
    "field": (
        gettext_lazy("The sheet’s field of that name"),
        ", ".join([*STORY_NAMES, *CHOICE_NAMES, *OTHER_SPELLINGS, "coterie"]).replace("_", " "),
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
    "game_xp": (gettext_lazy("XP of the game in the heading"), ""),
    "total_earned": (gettext_lazy("Running total of XP earned"), ""),
    "total_spent": (gettext_lazy("Running total of XP spent"), ""),
    "row_total": (gettext_lazy("Sum of the row’s amounts"), ""),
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
AMOUNTS = ("xp", "earned", "spent", "beats")  # of a log's row
LOG_TOTALS = ("available", "total_earned", "total_spent", "row_total")
SHEET_KINDS = ("attribute", "discipline", "potency", "powers", "list")
# These mean XP only in a log.
IN_A_LOG = {
    **dict.fromkeys(["in", "xpin", "credit", "gain", "gains", "award", "awards"], "earned"),
    **dict.fromkeys(["out", "xpout", "debit", "cost", "costs", "spend", "spends"], "spent"),
    "left": "available",
}
KEEPS_COUNT = re.compile("total|running|cumulative|todate|sofar|^sum")
RUNS = re.compile("running|cumulative|todate|sofar")
NAMES_XP = re.compile(r"(?i)\b(xp|bonus|total|balance)\b")
NUMBERED = re.compile(r"(.+?)[ #_(]*([0-9]{1,2})\)?:?")  # “Merit 1”, “Merit 2”
DOTS = re.compile(r"(?i)\b(dots?|rating|level|lvl|rank)\b")
GAME = re.compile(
    r"(?i)((game|session|night|event) ?#?[0-9]+"
    r"|(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?)([ -]'?[0-9]{2,4})?( game)?)( xp)?"
)
NO_XP = re.compile("|id|no|nr|number|row|line|(game|session|season|year|month)|.+(id|no|number)")
TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "totalxp", "xptotal"}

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


def _plain(heading: str) -> str:
    return re.sub(r"(?i)\bexp(eriences?)?\b", "xp", heading[:200])


def is_generic(heading: str) -> bool:
    """It says nothing of what the XP is for."""
    return key(_plain(heading)) in HEADINGS or key(_plain(heading)) in IN_A_LOG


def may_be_xp(heading: str) -> bool:
    """Figures under “Member no.” or “Season” are none."""
    return not NO_XP.fullmatch(key(heading))


def says_xp(columns: Iterable[Column]) -> bool:
    """“Total” or “Points” may count anything, unless the user says otherwise."""
    return any(x.chosen or x.meaning == "beats" or "xp" in key(x.heading) for x in columns)


def guess(reading: Reading, heading: str) -> str:
    plain = _plain(heading)
    if key(plain) == "mask" and "mask" not in reading.rules.ruleset.choices:
        return UNKNOWN  # a Background here, whose column may hold dots or a secret name
    numbered = NUMBERED.fullmatch(plain)
    return (
        HEADINGS.get(key(plain))
        or reading.words.trait(heading)
        or (numbered and _list_of(numbered[1]))
        or UNKNOWN
    )


def _list_of(one: str) -> str | None:
    """The list that “Merit” is an item of."""
    found = HEADINGS.get(re.sub("y$", "ie", key(one)) + "s") or HEADINGS.get(key(one), "")
    return found if found.startswith(("list:", "powers")) or found.endswith("notes") else None


def guesses(reading: Reading, header: list[str], examples: list[str]) -> list[str]:
    found = [guess(reading, heading) for heading in header]
    # Of several columns that may name the character, only the surest does.
    names = {i: SURENESS.get(key(x), 2) for i, x in enumerate(header) if found[i] == "name"}
    surest = max(names.values(), default=0)
    found = [UNKNOWN if names.get(i, surest) < surest else x for i, x in enumerate(found)]
    _guess_dots(header, found)
    has_sheets = any(kind_of(meaning) in SHEET_KINDS for meaning in found)
    if not has_sheets and ("date" in found or ("reason" in found and "clan" not in found)):
        found = [UNKNOWN if x == "email" else x for x in found]  # a log invites nobody
        _guess_in_log(header, examples, found)
    elif names:
        _guess_games(header, examples, found)
    return ["text" if x == UNKNOWN and reading.own else x for x in found]


def _guess_dots(header: list[str], found: list[str]) -> None:
    """“Merit Dots 1”, or plain “Dots” after “Merit”."""
    for index, heading in enumerate(header):
        if found[index] != UNKNOWN or not DOTS.search(heading[:200]):
            continue
        subject = re.sub(r"[\W\d]", "", DOTS.sub("", heading[:200]))
        before = _list_of(header[index - 1]) if index else None
        if before and found[index - 1] == UNKNOWN and _list_of(subject) in (None, before):
            found[index - 1] = before
        rated = _list_of(subject) if subject else found[index - 1]
        if index and rated and rated.startswith("list:") and rated in found:
            found[index] = "dots"


def _guess_in_log(header: list[str], examples: list[str], found: list[str]) -> None:
    for index, heading in enumerate(map(_plain, header)):
        figure = not examples[index] or amount_in(examples[index]) is not None
        if found[index] == UNKNOWN and figure:
            found[index] = IN_A_LOG.get(key(heading)) or _kind_of_xp(heading, "date" in found)
    if set(FIGURES) & set(found):
        for index, example in enumerate(examples):
            if found[index] == UNKNOWN and "kind" not in found and kind_named(example):
                found[index] = "kind"
    # A log with no column of names or of amounts has one column for each character.
    amounts = [x for x, y in zip(header, found, strict=True) if y in (*FIGURES, "beats")]
    if "name" not in found and set(map(key, amounts)) <= TOTALS:
        for index, (heading, example) in enumerate(zip(header, examples, strict=True)):
            if found[index] == UNKNOWN and may_be_xp(heading) and amount_in(example) is not None:
                found[index] = "their_xp"


def _kind_of_xp(heading: str, dated: bool) -> str:
    """For a heading such as “Bonus XP” or “XP spent on Skills”."""
    if not NAMES_XP.search(heading):
        return UNKNOWN
    if re.search(r"(?i)\b(left|balance|remaining|unspent|available|bank(ed)?)\b", heading):
        return "available"
    if re.search(r"(?i)\b(spent|spends?|costs?|used)\b", heading):
        return "spent"
    return "earned" if dated else "xp"  # with names and no dates, XP earned makes a roster


def _guess_games(header: list[str], examples: list[str], found: list[str]) -> None:
    games = [
        index
        for index, heading in enumerate(header)
        if found[index] == UNKNOWN and (date_in(heading) or GAME.fullmatch(heading[:200]))
    ]
    figures = [amount_in(examples[x]) is not None for x in games if examples[x]]
    if 2 * sum(figures) > len(figures):  # and not ticks for who came
        for index in games:
            found[index] = "game_xp"


def likeness(reading: Reading, row: list[str]) -> tuple[int, int]:
    """How like a header a row is. With no known heading anywhere, the fullest row wins."""
    filled = [cell for cell in row[: limits.MAX_COLUMNS] if cell]
    known = {guess(reading, cell) for cell in filled} - {UNKNOWN}
    likeness = len(known) if len(known) > 1 else 0
    if "name" in known and len(filled) > 1:
        likeness += 1
    return likeness, len(filled)


def _only_explains(reading: Reading, top: str, under: str) -> bool:
    """Such as “(dots)” or “XP” under a heading that needs no second row."""
    if under.startswith(("(", "[")) or guess(reading, under) == "xp":
        return True
    spans = kind_of(guess(reading, top)) in (UNKNOWN, "list", "xp")
    return not spans and guess(reading, under) == UNKNOWN


def joined(reading: Reading, upper: list[str], lower: list[str]) -> list[str] | None:
    """The header that two rows make, as where “XP” spans “Earned” and “Spent”."""
    width = max(len(upper), len(lower))
    if width > limits.MAX_COLUMNS:
        return None
    upper, lower = (row + [""] * (width - len(row)) for row in (upper, lower))
    names = [i for i, heading in enumerate(upper) if guess(reading, heading) == "name"]
    if not names or any(lower[i] not in ("", upper[i]) for i in names):
        return None
    header = []
    span = ""
    for top, under in zip(upper, lower, strict=True):
        span = top or span
        under = under if key(under) else ""  # a rule of dashes, say
        both = f"{span} {under}"
        if under and key(_plain(both)) in HEADINGS:
            header.append(both)
        elif top and _only_explains(reading, top, under):
            header.append(top)
        elif (
            top
            and under not in ("", top)
            and guess(reading, under) == UNKNOWN
            and not date_in(under)
        ):
            header.append(both)
        else:
            header.append(under or top)
    added = [x for x, top in zip(header, upper, strict=True) if x != top]
    known = [x for x in added if guess(reading, x) != UNKNOWN or date_in(x)]
    return header if known and all(amount_in(x) is None for x in added) else None
