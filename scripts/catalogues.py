"""The catalogues in larp/locale. Django's commands for them need GNU gettext; Babel does not."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import django
from babel.messages import Catalog, extract, mofile, pofile
from django.conf import settings
from django.utils.translation import templatize, to_locale

from rulebook.rulesets import remarks
from rulebook.rulesets.leanings import concepts
from rulebook.rulesets.rules import shipped_texts

ROOT = Path(__file__).resolve().parent.parent
# Which arguments of each function are messages, and which is a context.
KEYWORDS: Any = extract.DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


def languages() -> list[str]:
    return [code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]


def source_of(language: str) -> Path:
    return ROOT / "larp" / "locale" / to_locale(language) / "LC_MESSAGES" / "django.po"


def _code() -> Iterator[tuple[Path, str]]:
    for package in sorted(ROOT.glob("*/__init__.py")):
        for path in sorted(package.parent.rglob("*.py")):
            if package.parent.name != "tests" and "migrations" not in path.parts:
                yield path, path.read_text("utf-8")
    for path in sorted((ROOT / "templates").rglob("*.*")):
        # Django turns a template into calls of gettext. Its indentation is not Python's.
        lines = templatize(path.read_text("utf-8")).splitlines()
        yield path, "\n".join(line.lstrip() for line in lines)


def marked() -> Catalog:
    """Every message that is to be translated, and the files that have it."""
    found = Catalog()
    for path, code in _code():
        place = [(path.relative_to(ROOT).as_posix(), 0)]
        calls = extract.extract("python", io.BytesIO(code.encode()), KEYWORDS, ["Translators:"])
        for _line, message, comments, context in calls:
            found.add(message, locations=place, auto_comments=comments, context=context)
    for text in (*shipped_texts(), *concepts(), *sorted(remarks.shipped())):  # and no names
        found.add(text, locations=[("rulebook/rulesets/data", 0)])
    return found


def read(language: str) -> Catalog:
    with source_of(language).open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    out = io.BytesIO()
    mofile.write_mo(out, catalogue)
    return out.getvalue()


def write(language: str, catalogue: Catalog) -> None:
    """In the order of the alphabet and with no line numbers, so that only new words change it."""
    source = source_of(language)
    source.parent.mkdir(parents=True, exist_ok=True)
    with source.open("wb") as file:
        pofile.write_po(
            file, catalogue, width=0, sort_output=True, ignore_obsolete=True, include_lineno=False
        )
    source.with_suffix(".mo").write_bytes(compiled(read(language)))


def updated(language: str, messages: Catalog) -> Catalog:
    if source_of(language).exists():
        catalogue = read(language)
    else:
        catalogue = Catalog(to_locale(language), project="Seneschal", fuzzy=False)
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def untranslated(catalogue: Catalog) -> list[Any]:
    return [x for x in catalogue if x.id and (x.fuzzy or not all(forms(x.string)))]


def forms(text: Any) -> list[str]:
    """Of a message or its translation, which has several if it depends on a number."""
    return list(text) if isinstance(text, list | tuple) else [text]


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "larp.settings")
    django.setup()
    messages = marked()
    for language in languages():
        catalogue = updated(language, messages)
        write(language, catalogue)
        missing = len(untranslated(catalogue))
        print(f"{source_of(language).relative_to(ROOT)}: {missing} to translate")


if __name__ == "__main__":
    main()
