"""What a sheet says in words. It is kept in `details`, under the labels that imports use too."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.models.character import named_trait
from rulebook.character.sheet import Sheet
from rulebook.core.words import slugify, title
from rulebook.rulesets.rules import Rules

STORY_NAMES = {
    "concept": _("Concept"),
    "sire": _("Sire"),
    "ambition": _("Ambition"),
    "desire": _("Desire"),
    "convictions": _("Convictions"),
    "touchstones": _("Touchstones"),
    "aspirations": _("Aspirations"),
}
CHOICE_NAMES = {
    "sect": _("Sect"),
    "predator_type": _("Predator type"),
    "covenant": _("Covenant"),
    "mask": _("Mask"),
    "dirge": _("Dirge"),
    "mystery": _("Mystery"),
}
SEVERAL = ("convictions", "touchstones", "aspirations")  # parted by semicolons
AIMS = ("ambition", "desire", "aspirations")  # these change in play, so her player may edit them
MAX_LENGTH = 1800
Details = Mapping[str, str]


def label_of(details: Details, part: str) -> str:
    """The label that a part has here, which may be spelled “touchstone” or “Predator”."""
    spellings = (part.replace("_", "-"), part.removesuffix("s"), part.removesuffix("_type"))
    found = [x for spelling in spellings for x in sorted(details) if slugify(x) == spelling]
    return found[0] if found else title(spellings[0]).capitalize()


def told(details: Details, part: str) -> str:
    return details.get(label_of(details, part), "")


def items(details: Details, part: str) -> list[str]:
    text = told(details, part)
    return [x.strip() for x in (text.split(";") if part in SEVERAL else [text]) if x.strip()]


def by_part(rules: Rules, details: Details) -> dict[str, list[str]]:
    return {part: items(details, part) for part in rules.ruleset.story}


def as_given(details: Details, part: str) -> str | list[str]:
    return items(details, part) if part in SEVERAL else told(details, part)


def with_story(details: Details, story: Mapping[str, str | list[str]]) -> dict[str, str]:
    """An empty part is removed, and one that reads as it did stays as it is written."""
    changed = dict(details)
    for part, given in story.items():
        if given != as_given(details, part):
            lines = [given] if isinstance(given, str) else [x.replace(";", ",") for x in given]
            changed[label := label_of(details, part)] = " ".join("; ".join(lines).split())
            if not changed[label]:
                del changed[label]
    return changed


def without(details: Details, *parts: str) -> dict[str, str]:
    labels = {label_of(details, part) for part in parts}
    return {label: text for label, text in details.items() if label not in labels}


def choice_in_words(rules: Rules, details: Details, kind: str) -> str:
    """The entry that an older sheet or a file gives as text, such as “Predator type: Siren”."""
    entry = rules.traits.entry(named_trait(kind, told(details, kind)))
    return entry.slug if entry else ""


def choice_of(rules: Rules, character: Character, sheet: Sheet, kind: str) -> str:
    if kind not in rules.ruleset.choices:
        return ""
    return sheet.choice(kind) or choice_in_words(rules, character.details, kind)


def unrepeated(rules: Rules, details: Details, sheet: Sheet) -> dict[str, str]:
    """Without any text that only names one of this sheet's choices."""
    chosen = [x for x in rules.ruleset.choices if sheet.choice(x)]
    return without(
        details, *(x for x in chosen if choice_in_words(rules, details, x) == sheet.choice(x))
    )


def particulars(rules: Rules, character: Character, sheet: Sheet) -> dict[str, list[str]]:
    """Her choices, her story, and then any other details, by label."""
    ruleset, details = rules.ruleset, unrepeated(rules, character.details, sheet)
    found = {
        str(CHOICE_NAMES[kind]): [character.trait_name(rules, f"{kind}:{sheet.choice(kind)}")]
        for kind in ruleset.choices
        if sheet.choice(kind)
    }
    found |= {str(STORY_NAMES[part]): items(details, part) for part in ruleset.story}
    for label, text in sorted(without(details, *ruleset.story).items()):
        found.setdefault(label, []).append(text)
    return {label: lines for label, lines in found.items() if lines}
