"""Finding a chronicle's traits under the names that other people's files give them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from characters.models import Kind, Status
from rulebook.character.sheet import BARE_TRAITS
from rulebook.core.words import fold
from rulebook.rulesets.catalogue import Creature, Listing
from rulebook.rulesets.rules import Rules

# Each line names one thing. Whichever name a ruleset uses, the others lead to it.
SYNONYMS = [
    ("potency", "blood potency", "bp"),
    ("generation", "gen"),
    ("humanity", "hum"),
    ("banu haqim", "assamite", "children of haqim"),
    ("ministry", "followers of set", "follower of set", "setite"),
    ("marksmanship", "firearms"),
    ("driving", "drive"),
    ("crafts", "craft"),
    ("computer", "computers"),
    ("theban sorcery", "theban"),
    ("thin-blood alchemy", "alchemy"),
    ("thin-blooded", "thin-blood"),
    ("vampire", "kindred"),
    ("mortal", "human"),
    ("hecata", "giovanni", "cappadocian", "samedi", "harbinger of skulls", "harbingers of skulls"),
    ("strength", "str"),
    ("dexterity", "dex"),
    ("stamina", "sta", "stam"),
    ("charisma", "cha"),
    ("presence", "pre", "pres"),
    ("manipulation", "man", "manip"),
    ("composure", "com", "comp"),
    ("intelligence", "int"),
    ("wits", "wit"),
    ("resolve", "res"),
]
STATUSES = {
    **dict.fromkeys(["active", "alive", "inplay"], Status.ACTIVE),
    **dict.fromkeys(["retired", "inactive", "shelved", "archived"], Status.RETIRED),
    **dict.fromkeys(["dead", "deceased", "destroyed", "finaldeath", "ashed"], Status.DEAD),
}


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    letters = re.sub(r"[\W_]", "", re.sub(r"^the\b", "", fold(name)))
    return letters.replace("our", "or").replace("ise", "ize")


def key(name: str) -> str:
    """Alike for “Vigour:” and “VIGOR”, “Cruac” and “Crúac”, “Ministry” and “The Ministry”."""
    return _key(name[:200])


def _index(names: Iterable[tuple[str, str]]) -> dict[str, str]:
    found = {key(name): slug for name, slug in names}
    for synonyms in SYNONYMS:
        if slug := next((found[key(x)] for x in synonyms if key(x) in found), None):
            found = dict.fromkeys(map(key, synonyms), slug) | found
    return found


def _listed(listings: Mapping[str, Listing | Creature], prefix: str = "") -> list[tuple[str, str]]:
    return [(name, prefix + x.slug) for x in listings.values() for name in (x.slug, x.name)]


# What a column of kinds may say: the entry's kind, and its sign whatever sign was typed.
KINDS = {
    **dict.fromkeys(["spend", "spent", "purchase", "buy", "bought", "debit"], (Kind.SPEND, -1)),
    **dict.fromkeys(["spending", "expense", "expenditure", "purchased", "cost"], (Kind.SPEND, -1)),
    **dict.fromkeys(["refund", "refunded", "unspend"], (Kind.SPEND, 1)),
    **dict.fromkeys(["deduction", "deduct", "deducted", "penalty"], (Kind.AWARD, -1)),
    **dict.fromkeys(["award", "awarded", "earn", "earned", "credit", "gain"], (Kind.AWARD, 0)),
}


def kind_named(text: str) -> tuple[Kind, int] | None:
    return KINDS.get(key(text).removeprefix("xp").removesuffix("xp"))


class Vocabulary:
    def __init__(self, rules: Rules) -> None:
        self._kinds = {
            "creature": _index(_listed(rules.creatures)),
            "clan": _index(_listed(rules.clans)),
            "power": _index(_listed(rules.powers)),
            "attribute": _index((x, x) for x in rules.ruleset.attribute_slugs),
            "skill": _index((x, x) for x in rules.ruleset.skill_slugs),
            "discipline": _index(_listed(rules.disciplines)),
            "bare": _index((x, x) for x in BARE_TRAITS),
        }

    def slug(self, kind: str, name: str) -> str | None:
        known = self._kinds[kind]
        plain = key(name)
        if kind == "clan" and plain not in known:  # “Malkavians”, “Clan Ventrue”
            plain = plain.removeprefix("clan").replace("antitribu", "")
            plain = plain if plain in known else plain.removesuffix("s")
        return known.get(plain)

    def trait(self, name: str) -> str | None:
        """For a name that does not say its kind, such as a column's heading."""
        for kind in ("attribute", "skill", "discipline"):
            if slug := self.slug(kind, name):
                return f"{kind}:{slug}"
        return self.slug("bare", name)
