"""A sheet laid out for reading, on a screen or on paper."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from characters.models import Character
from rulebook.character.sheet import BARE_TRAITS, Sheet, is_in_clan, known_powers
from rulebook.core.words import title
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

KIND_NAMES = {
    "merit": _("Merits"),
    "flaw": _("Flaws"),
    "background": _("Backgrounds"),
    "specialty": _("Specialties"),
    "ritual": _("Rituals"),
    "ceremony": _("Ceremonies"),
}
CATEGORY_NAMES = {"physical": _("Physical"), "social": _("Social"), "mental": _("Mental")}

Rated = list[tuple[str, int]]


@dataclass(frozen=True)
class DisciplineBlock:
    slug: str
    name: str
    dots: int
    in_clan: bool
    powers: list[Power]
    unpicked: int  # dots that came without their power


@dataclass(frozen=True)
class Layout:
    lineage: str
    vitals: dict[str, tuple[str, int]]  # potency, Humanity and generation, where it has them
    attributes: dict[str, Rated]
    skills: dict[str, Rated]
    disciplines: list[DisciplineBlock]
    devotions: list[Power]
    named: dict[str, Rated]


def lineage(rules: Rules, sheet: Sheet) -> str:
    """“Ventrue”, “Werewolf” or “Ventrue Ghoul”."""
    clan = rules.clans[sheet.clan].name if sheet.clan in rules.clans else ""
    if sheet.creature == "vampire" and clan:
        return clan
    return f"{clan} {rules.creatures[sheet.creature].name}".strip()


def lay_out(rules: Rules, character: Character, sheet: Sheet | None = None) -> Layout:
    sheet = sheet or character.sheet
    powers = sorted(known_powers(rules, sheet), key=lambda power: (power.level, power.name))

    def by_category(kind: str, groups: dict[str, tuple[str, ...]]) -> dict[str, Rated]:
        return {
            str(CATEGORY_NAMES[category]): [(title(x), sheet.rating(f"{kind}:{x}")) for x in slugs]
            for category, slugs in groups.items()
        }

    blocks = []
    for slug, discipline in rules.disciplines.items():
        own, dots = [power for power in powers if power.discipline == slug], sheet.dots(slug)
        if dots or own:
            unpicked = max(dots - len(own), 0) if rules.ruleset.picks_powers else 0
            in_clan = is_in_clan(rules, sheet, slug)
            blocks.append(DisciplineBlock(slug, discipline.name, dots, in_clan, own, unpicked))
    named = {
        str(KIND_NAMES[kind]): sorted(
            (character.trait_name(rules, f"{kind}:{slug}"), dots)
            for slug, dots in sheet.of_kind(kind).items()
        )
        for kind in rules.ruleset.named_kinds
    }
    return Layout(
        lineage=lineage(rules, sheet),
        vitals={
            trait: (character.trait_name(rules, trait), sheet.rating(trait))
            for trait in BARE_TRAITS
            if sheet.rating(trait)
        },
        attributes=by_category("attribute", rules.ruleset.attributes),
        skills=by_category("skill", rules.ruleset.skills),
        disciplines=blocks,
        devotions=[power for power in powers if not power.discipline],
        named={heading: rated for heading, rated in named.items() if rated},
    )
