"""The rulebook's sentences pass through `_`, which the site points at its own translations."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

_translate: Callable[[str], str] = str


def translate_with(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def _(text: str) -> str:
    return _translate(text)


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
