"""A sheet laid out for reading, on a screen or on paper."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.queries.story import CHOICE_NAMES, STORY_NAMES, particulars
from chronicles.queries.settings import KIND_NAMES
from rulebook.character.grants import predator_of
from rulebook.character.in_force import in_force
from rulebook.character.sheet import BARE_TRAITS, UNRATED, Sheet, is_in_clan, kind_of
from rulebook.character.state import AT_REST, State
from rulebook.core.words import title
from rulebook.learning import slots
from rulebook.play.harm import mending_rates
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.remarks import own_figures, translated
from rulebook.rulesets.rules import Rules

CATEGORY_NAMES = {"physical": _("Physical"), "social": _("Social"), "mental": _("Mental")}
BLOOD_TERMS = {
    "bane": _("Bane"),
    "compulsion": _("Compulsion"),
    "bane-severity": _("Bane Severity"),
    "blood-surge": _("Blood Surge"),
    "rouse-check": _("Mends per Rouse check"),
    "discipline-defence-bonus": _("Discipline defence bonus"),
    "discipline-rouse-bonus": _("Discipline Rouse bonus"),
}

Rated = list[tuple[str, int]]


ARTS = ("ritual", "ceremony", "coil", "scale")  # shown with the Disciplines


@dataclass(frozen=True)
class Held:
    name: str
    dots: int | None  # None where it is not rated
    out_of: int
    note: str
    off_list: bool
    summary: str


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
    concept: str
    vitals: dict[str, tuple[str, int]]  # potency, Humanity and generation, where it has them
    attributes: dict[str, Rated]
    skills: dict[str, Rated]
    disciplines: list[DisciplineBlock]
    devotions: list[Power]
    specialties: list[str]
    arts: dict[str, list[Held]]
    named: dict[str, list[Held]]
    particulars: dict[str, list[str]]
    blood: dict[str, str]  # her bane, and what her Blood Potency gives
    hunting: str
    terms: dict[str, str]  # by a label that is shown, the term or trait that explains it


def lineage(rules: Rules, sheet: Sheet) -> str:
    """“Ventrue”, “Werewolf” or “Ventrue Ghoul”."""
    clan = rules.clans[sheet.clan].name if sheet.clan in rules.clans else ""
    if sheet.creature == "vampire" and clan:
        return clan
    return f"{clan} {rules.creatures[sheet.creature].name}".strip()


def _named(rules: Rules, character: Character, sheet: Sheet) -> dict[str, list[Held]]:
    """By the kind that each counts as."""
    found: dict[str, list[Held]] = {kind: [] for kind in rules.ruleset.named_kinds}
    for trait, dots in sorted(sheet.traits.items()):
        if kind_of(trait) in (*found, "unplaced"):
            kind = rules.traits.kind(trait)
            entry = rules.traits.entry(trait)
            notes = (
                [
                    *entry.levels[:dots],
                    own_figures(entry, dots),
                    entry.page and _("page %s") % entry.page,
                ]
                if entry
                else []
            )
            found["loresheet" if kind == "unplaced" else kind].append(
                Held(
                    character.trait_name(rules, trait),
                    None if kind in UNRATED else dots,
                    max(dots, entry.dots[-1] if entry else 0),
                    " · ".join(filter(None, notes)),
                    not entry and kind in rules.ruleset.list_kinds,
                    entry.summary if entry else "",
                )
            )
    return {kind: held for kind, held in found.items() if held}


def _labelled(found: Mapping[object, object]) -> dict[str, str]:
    return {str(label): str(value) for label, value in found.items() if value}


def _bane(rules: Rules, sheet: Sheet) -> dict[str, str]:
    if sheet.creature != "vampire" or not (clan := rules.clans.get(sheet.clan)):
        return {}
    return _labelled({_("Bane"): clan.bane, _("Compulsion"): clan.compulsion})


def _hunting(rules: Rules, sheet: Sheet) -> str:
    predator = predator_of(rules, sheet)
    if not (predator and predator.figures):
        return ""
    return f"{predator.name}: {translated(predator.figures)}"


def blood_figures(rules: Rules, sheet: Sheet, state: State) -> dict[str, str]:
    """What her Blood Potency gives, with all that is in force on her."""
    if sheet.creature != "vampire" or not rules.ruleset.blood_potency:
        return {}
    force = in_force(rules, sheet, state)
    clan = rules.clans.get(sheet.clan)
    return _labelled(
        {
            _("Blood Potency now"): force.potency != sheet.potency and str(force.potency),
            _("Bane Severity"): clan and clan.bane and force.blood.bane,
            _("Blood Surge"): f"+{force.given('surge').blood.surge}",
            _("Mends per Rouse check"): max(mending_rates(force).values()),
            _("Discipline defence bonus"): force.blood.defence,
            _("Discipline Rouse bonus"): force.blood.rouse,
            _("Feeding"): force.blood.feeding,
        }
    )


def blood_terms() -> dict[str, str]:
    """By the label of a figure, the term that explains it."""
    return {str(label): term for term, label in BLOOD_TERMS.items()}


def _terms(rules: Rules, character: Character, sheet: Sheet) -> dict[str, str]:
    chosen = [
        f"{kind}:{sheet.choice(kind)}" for kind in rules.ruleset.choices if sheet.choice(kind)
    ]
    found = blood_terms() | {str(name): key for key, name in (STORY_NAMES | CHOICE_NAMES).items()}
    found |= {title(x): x for x in (*rules.ruleset.attribute_slugs, *rules.ruleset.skill_slugs)}
    return found | {character.trait_name(rules, trait): trait for trait in chosen}


def lay_out(
    rules: Rules, character: Character, sheet: Sheet | None = None, state: State | None = AT_REST
) -> Layout:
    """With no `state` it leaves out what one would change, for a page that shows that live."""
    sheet = sheet or character.sheet
    powers = sorted(slots.held(rules, sheet), key=lambda power: (power.level, power.name))

    def by_category(kind: str, groups: dict[str, tuple[str, ...]]) -> dict[str, Rated]:
        return {
            str(CATEGORY_NAMES[category]): [(title(x), sheet.rating(f"{kind}:{x}")) for x in slugs]
            for category, slugs in groups.items()
        }

    blocks = []
    for slug, discipline in rules.disciplines.items():
        own = [power for power in powers if power.discipline == slug]
        dots = sheet.dots(slug)
        if dots or own:
            unpicked = max(dots - len(own), 0) if rules.ruleset.picks_powers else 0
            in_clan = is_in_clan(rules, sheet, slug)
            blocks.append(DisciplineBlock(slug, discipline.name, dots, in_clan, own, unpicked))
    named = _named(rules, character, sheet)
    return Layout(
        lineage=lineage(rules, sheet),
        concept=character.concept,
        vitals={
            trait: (character.trait_name(rules, trait), sheet.rating(trait))
            for trait in BARE_TRAITS
            if sheet.rating(trait)
        },
        attributes=by_category("attribute", rules.ruleset.attributes),
        skills=by_category("skill", rules.ruleset.skills),
        disciplines=blocks,
        devotions=[power for power in powers if not power.discipline],
        specialties=[x.name for x in named.pop("specialty", ())],
        arts={str(KIND_NAMES[kind]): x for kind, x in named.items() if kind in ARTS},
        named={str(KIND_NAMES[kind]): x for kind, x in named.items() if kind not in ARTS},
        particulars=particulars(rules, character, sheet),
        blood=_bane(rules, sheet) | (blood_figures(rules, sheet, state) if state else {}),
        hunting=_hunting(rules, sheet),
        terms=_terms(rules, character, sheet),
    )


def in_lines(layout: Layout) -> list[str]:
    """A sheet's ratings as a few lines of text."""
    groups = [
        layout.vitals.values(),
        *(chain(*x.values()) for x in (layout.attributes, layout.skills)),
        *([(x.name, x.dots or 1) for x in held] for held in (layout.named | layout.arts).values()),
    ]
    lines = [", ".join(f"{name} {dots}" for name, dots in group if dots) for group in groups]
    for one in layout.disciplines:
        powers = ", ".join(power.name for power in one.powers)
        lines.append(f"{one.name} {one.dots}" + (powers and f": {powers}"))
    lines += [", ".join(x.name for x in layout.devotions), ", ".join(layout.specialties)]
    return list(filter(None, lines))
