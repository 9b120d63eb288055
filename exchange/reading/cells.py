"""Dots, XP and lists as people type them. Each raises ValueError with a sentence for its reader."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import gettext as _

from rulebook.core import xp
from rulebook.core.secret_text import INVISIBLE
from rulebook.core.typed_traits import FULL, HOLLOW

NOTHING = {"", "-", "--", "–", "—", "−", "¬", "n/a", "na", "none", "null"}
RATING = re.compile(
    rf"(?:(?P<number>[0-9]{{1,3}})(?:[.,]0+)?(?:th|st|nd|rd)?|(?P<dots>[{FULL}{HOLLOW}\ufe0f ]+))"
    r"[†‡*]*(?: ?(?:dots?|(?P<note>\(.*\))))?",
    re.IGNORECASE,
)
# Traits from the catalogue have no figures in their names, so a space after one is enough.
AFTER_TRAIT = re.compile(
    rf"(?:[,/&+]|(?<=[0-9{FULL}{HOLLOW}†)]) (?:and )?(?=[^\W\d]))(?![^()]{{0,80}}\))"
)
ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])|Err:[0-9]{3}")
AMOUNT = re.compile(r"([+-]?) ?([0-9]{0,9})(?:[.,]([0-9]{1,20}))?(?: ?xp)?", re.IGNORECASE)


def tidy(text: str) -> str:
    """On one line, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def short(text: str) -> str:
    """Enough of a user's text to find it by."""
    line = tidy(text[:200])
    return line if len(line) <= 80 else line[:79] + "…"


def is_nothing(text: str) -> bool:
    return text.strip().lower() in NOTHING


def is_error(text: str) -> bool:
    """What a spreadsheet shows for a formula that failed."""
    return bool(ERROR.fullmatch(text))


def _figure(text: str) -> str:
    """With plain digits, and written out where a spreadsheet gave it as 3.8E+01."""
    if is_error(text) or text.startswith("="):
        message = _("“%(text)s” is a formula with no result. Correct it, or type the number in.")
        raise ValueError(message % {"text": short(text)})
    plain = unicodedata.normalize("NFKC", tidy(text))
    if re.fullmatch(r"[+-]?[0-9]{1,9}([.,][0-9]{1,20})?[eE][+-]?[0-9]{1,2}", plain):
        return f"{Decimal(plain.replace(',', '.')):.2f}"
    return plain


@lru_cache(256)  # a column repeats the same few
def rating(text: str) -> tuple[int, str]:
    """The dots in “●●○”, “•••†” or “3 (Knives)”, and the remark that came with them."""
    if is_nothing(text):
        return 0, ""
    if not (found := RATING.fullmatch(_figure(text))):
        message = _("“%(text)s” is not a rating. Write a whole number or dots, such as 3 or ●●●.")
        raise ValueError(message % {"text": short(text)})
    dots = int(found["number"] or sum(mark in FULL for mark in found["dots"]))
    return dots, found["note"] or ""


def items(text: str) -> list[str]:
    """A list in one cell. Commas part it unless something stronger does, or inside brackets."""
    parting = r"[;\n|]" if re.search(r"[;\n|]", text) else r",(?![^()]{0,80}\))"
    return [tidy(item) for item in re.split(parting, text) if not is_nothing(item)]


def listed_items(item: str) -> list[str]:
    """“Auspex2 and Vigor 3/Majesty ●” is three traits."""
    spaced = re.sub(r"(?<=[^\W\d]{2})(?=[0-9])", " ", item)
    return [tidy(part) for part in AFTER_TRAIT.split(spaced) if not is_nothing(part)]


def amount_in(text: str) -> int | None:
    """For a cell that need not hold one."""
    try:
        return amount(text) if text else None
    except ValueError:
        return None


@lru_cache(256)
def amount(text: str) -> int:
    """Hundredths of XP, from “2.5”, “2,5”, “+5”, “−3” or an accountant's “(3)”."""
    plain = (
        re.sub(r"^\((.*)\)$|^(.+)-$", r"-\1\2", _figure(text)).replace("−", "-").replace("–", "-")
    )
    found = AMOUNT.fullmatch(plain)
    if not found or not (found[2] or found[3]):
        raise ValueError(_("“%(text)s” is not an amount of XP.") % {"text": short(text)})
    sign = found[1]
    whole = found[2] or "0"
    fraction = found[3] or "0"
    if len(fraction) == 3 and 0 < int(whole) < 1000:
        message = _(
            "“%(text)s” may be thousands or a fraction. Write it with two decimals or none."
        )
        raise ValueError(message % {"text": short(text)})
    number = Decimal(f"{sign}{whole}.{fraction}")
    if abs(number) > xp.MAX_AMOUNT:
        message = _("“%(text)s” is more than the %(most)s XP that one entry can hold.")
        raise ValueError(message % {"text": short(text), "most": f"{xp.MAX_AMOUNT:,}"})
    return xp.hundredths(number)
