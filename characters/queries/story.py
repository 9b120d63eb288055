"""A character's story: her sire, her Touchstones and the other fields that are given in words.

Files and programs give them as labelled text, such as “Sire: Mara”. `sort_details` puts each such
text where it belongs, so that `details` holds only what Seneschal does not recognise.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.models.character import named_trait
from rulebook.character.sheet import Sheet
from rulebook.core.words import fold, slugify
from rulebook.rulesets.rules import Rules

# By the character's field. The sheet, the API, paper, search, imports and exports all follow this.
STORY_NAMES = {
    "concept": _("Concept"),
    "sire": _("Sire"),
    "ambition": _("Ambition"),
    "desire": _("Desire"),
    "convictions": _("Convictions"),
    "touchstones": _("Touchstones"),
    "aspirations": _("Aspirations"),
}
# By the kind of trait.
CHOICE_NAMES = {
    "sect": _("Sect"),
    "predator_type": _("Predator type"),
    "covenant": _("Covenant"),
    "mask": _("Mask"),
    "dirge": _("Dirge"),
    "mystery": _("Mystery"),
}
LISTS = ("convictions", "touchstones", "aspirations")
AIMS = ("ambition", "desire", "aspirations")  # these change in play, so her player may edit them
OTHER_SPELLINGS = {
    "conviction": "convictions",
    "touchstone": "touchstones",
    "aspiration": "aspirations",
    "predator": "predator_type",
}
MAX_LENGTH = 1800
Story = dict[str, str | list[str]]


def story_of(character: Character) -> Story:
    return {part: getattr(character, part) for part in STORY_NAMES}


def as_lines(told: str | list[str]) -> list[str]:
    if isinstance(told, list):
        return told
    return [told] if told else []


def by_part(character: Character) -> dict[str, list[str]]:
    return {part: as_lines(told) for part, told in story_of(character).items()}


def tidied(told: str | list[str]) -> str | list[str]:
    """Each text is one line on the page that edits it."""
    if isinstance(told, str):
        return " ".join(told.split())
    return [" ".join(item.split()) for item in told if item.strip()]


def part_called(label: str) -> str:
    """The field or kind of choice that a label would stand for: `touchstones` for “Touchstone”."""
    part = slugify(label).replace("-", "_")
    return OTHER_SPELLINGS.get(part, part)


def texts_under(details: Mapping[str, str], label: str) -> list[str]:
    wanted = part_called(label) or fold(label)  # a label in another script has no slug
    return [text for x, text in details.items() if (part_called(x) or fold(x)) == wanted]


def _listed_choice(rules: Rules, kind: str, text: str) -> str:
    """The slug of the list's entry, unless the text says more than its name."""
    if kind not in rules.ruleset.choices:
        return ""
    found = rules.traits.match(named_trait(kind, text))
    return found.entry.slug if found and not found.label else ""


@dataclass
class SortedDetails:
    story: Story = field(default_factory=dict)
    choices: dict[str, int] = field(default_factory=dict)  # as traits
    rest: dict[str, str] = field(default_factory=dict)


def sort_details(rules: Rules, sheet: Sheet, details: Mapping[str, str]) -> SortedDetails:
    """Text never replaces a choice that the sheet has. If it names another, it stays as text."""
    found = SortedDetails()
    for label, text in details.items():
        part = part_called(label)
        if part in STORY_NAMES and part not in found.story:
            found.story[part] = tidied(text.split(";") if part in LISTS else text)
            continue
        slug = _listed_choice(rules, part, text)
        if slug and sheet.choice(part) in ("", slug):
            found.choices[f"{part}:{slug}"] = 1
            sheet = sheet.with_choice(part, slug)
        else:
            found.rest[label] = text
    return found


def particulars(rules: Rules, character: Character, sheet: Sheet) -> dict[str, list[str]]:
    """Her choices, her story, and then any other details, by label."""
    found = {
        str(CHOICE_NAMES[kind]): [character.trait_name(rules, f"{kind}:{sheet.choice(kind)}")]
        for kind in rules.ruleset.choices
        if sheet.choice(kind)
    }
    for part, lines in by_part(character).items():
        found[str(STORY_NAMES[part])] = lines
    for label, text in sorted(character.details.items()):
        found[label] = [*found.get(label, ()), text]
    return {label: lines for label, lines in found.items() if lines}
