"""The rulebook's sentences pass through `_`, which the site points at its own translations."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from gettext import NullTranslations

_translate: Callable[[str], str] = str
_translate_plural: Callable[[str, str, int], str] = NullTranslations().ngettext


def translate_with(single: Callable[[str], str], plural: Callable[[str, str, int], str]) -> None:
    global _translate, _translate_plural
    _translate = single
    _translate_plural = plural


def _(text: str) -> str:
    return _translate(text)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translate_plural(singular, plural, count)


def gettext_noop(text: str) -> str:
    """Marks text that is kept in English, and passed to `_` when it is shown."""
    return text


def title(slug: str) -> str:
    return slug.replace("-", " ").title()


@lru_cache(maxsize=4096)
def slugify(name: str) -> str:
    """As Django's does, which the rulebook may not import."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain)).strip("-_")


# Letters that Unicode does not decompose, and the apostrophe that phones type.
PLAIN = str.maketrans("łøđðħı’", "loddhi'")


def fold(name: str) -> str:
    """For searching and sorting alike on both databases: “lucja” finds “Łucja”."""
    if name.isascii():
        return " ".join(name.lower().split())
    letters = unicodedata.normalize("NFKD", name.casefold().translate(PLAIN))
    return " ".join("".join(x for x in letters if not unicodedata.combining(x)).split())


def answers(name: str, search: str) -> bool:
    """Whether the name has every word of the search, whatever the case and accents."""
    name, search = (re.sub(r"[^\w\s-]", "", fold(x)) for x in (name, search[:200]))
    return all(word in name for word in search.replace("-", " ").split())


def no_such(slug: str) -> str:
    return _("There is no “%(slug)s” in this chronicle.") % {"slug": slug}
