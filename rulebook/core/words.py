"""The rulebook's sentences pass through `_`, which the site points at its own translations."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def translate_with(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def _(text: str) -> str:
    return _translate(text)


def title(slug: str) -> str:
    return slug.replace("-", " ").title()


def no_such(slug: str) -> str:
    return _("There is no “%(slug)s” in this chronicle.") % {"slug": slug}
