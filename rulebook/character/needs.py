"""What a sheet must have, written as people say it. Prerequisites and the roster both use this.

    Wits 3 or Dexterity 3        not Ventrue        Blood Potency at most 2
    Contacts (Police) 2          at 3: Resources 3  after creation: made by a Cobbler

A name that the rules do not know is neither met nor unmet: somebody has to look.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from rulebook.character.sheet import Sheet, is_thin_blooded, kind_of, knows, slug_of
from rulebook.core.words import slugify
from rulebook.rulesets.rules import Rules

CREATION_ONLY = "creation only"
WHEN = re.compile(r"(?:at (?P<dots>[1-5])|(?P<later>after creation)): ", re.IGNORECASE)
TERM = re.compile(
    r"(?P<no>not )?(?P<name>.*?)(?: ?\((?P<label>[^()]*)\))?"
    r"(?: (?P<most>at most |<= ?)?(?P<dots>[0-9]{1,2}))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Term:
    name: str
    label: str = ""
    least: int = 1
    most: int | None = None


@dataclass(frozen=True)
class Need:
    text: str
    terms: tuple[Term, ...]  # any one will do
    from_dots: int = 1  # of the trait that has the need
    after_creation: bool = False


def _term(text: str) -> Term:
    found = TERM.fullmatch(text)
    assert found  # every part is optional
    name = found["name"]
    label = found["label"] or ""
    dots = int(found["dots"] or 1)
    if found["no"] or found["most"]:
        return Term(name, label, least=0, most=dots - 1 if found["no"] else dots)
    return Term(name, label, dots)


@lru_cache(maxsize=2048)
def read(line: str) -> Need:
    text = " ".join(line.split())
    if when := WHEN.match(text):
        text = text[when.end() :]
    terms = tuple(map(_term, text.split(" or ")))
    return Need(text, terms, int((when and when["dots"]) or 1), bool(when and when["later"]))


def _words(*names: str) -> set[str]:
    return {word for name in names for word in slugify(name).split("-")} - {"", "in", "the"}


def bearing(rules: Rules, traits: Iterable[str], term: Term) -> Iterator[str]:
    """Those of the traits that go by this name and label."""
    keys = rules.named(term.name)
    # So “Status (Invictus)” finds Kindred Status (Invictus), and “Specialty” any.
    by_words = term.label or all(x.startswith(("specialty:", "sphere:")) for x in keys)
    wanted = _words(term.name, term.label) if by_words else set()
    has_spellings = any(x in rules.traits for x in keys)
    for trait in traits:
        if not (wanted or trait in keys or (has_spellings and rules.traits.key_of(trait) in keys)):
            continue
        found = rules.traits.match(trait)
        is_entry = found and found.entry.key in keys
        kind = kind_of(trait)
        if kind == "mystery" or kind not in rules.ruleset.named_kinds + rules.ruleset.choices:
            fits = trait in keys and not term.label
        elif found and is_entry:
            fits = not term.label or _words(term.label) <= _words(found.label)
        else:
            fits = bool(wanted) and wanted <= _words(kind, slug_of(trait))
        if fits:
            yield trait


def rating(rules: Rules, sheet: Sheet, term: Term) -> int | None:
    """None where the sheet cannot say."""
    keys = rules.named(term.name)
    ratings = [sheet.rating(trait) for trait in bearing(rules, sheet.traits, term)]
    ratings += [1 for key in keys if _is(rules, sheet, key)]
    if ratings:
        return max(ratings)
    return None if all(_is_unchosen(rules, sheet, kind_of(key)) for key in keys) else 0


def _is_unchosen(rules: Rules, sheet: Sheet, kind: str) -> bool:
    return kind == "generation" or (kind in rules.ruleset.choices and not sheet.choice(kind))


def _is(rules: Rules, sheet: Sheet, key: str) -> bool:
    kind = kind_of(key)
    slug = slug_of(key)
    if kind == "clan":
        thin = rules.clans[slug].blood == "thin" and is_thin_blooded(rules, sheet)
        return thin or sheet.clan == slug
    if kind == "creature":
        return sheet.creature == slug
    return kind == "power" and knows(rules, sheet, rules.powers[slug])


def is_met(rules: Rules, sheet: Sheet, need: Need) -> bool | None:
    """None where Seneschal cannot check."""
    unknown = False
    for term in need.terms:
        if (dots := rating(rules, sheet, term)) is None:
            unknown = True
        elif term.least <= dots and (term.most is None or dots <= term.most):
            return True
    return None if unknown else False
