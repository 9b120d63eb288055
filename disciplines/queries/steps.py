"""The steps of making a character, and what is left to do in each."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.queries import story
from rulebook.character import grants
from rulebook.character.sheet import Sheet, trait_name
from rulebook.learning import creation
from rulebook.learning.allowances import Count, counts
from rulebook.rulesets import describe
from rulebook.rulesets.rules import Rules

# For each step: its name, and the counts, kinds of trait and other fields that belong to it.
STEPS = {
    "blood": (
        _("Basics"),
        "rest name creature clan generation potency humanity domitor "
        "sect covenant mask dirge mystery",
    ),
    "attributes": (_("Attributes"), "attribute"),
    "skills": (_("Skills"), "skill specialty"),
    "powers": (_("Disciplines"), "discipline power powers ritual ceremony chosen_discipline"),
    "predator": (_("Predator"), "predator predator_type"),
    "backgrounds": (_("Backgrounds"), "background advantage disadvantage loresheet"),
    "merits": (_("Merits"), "merit flaw pairs coil scale bane"),
    "story": (
        _("Story"),
        " ".join([*story.STORY_NAMES, "detail new_label new_detail signs public_notes notes"]),
    ),
}
STEP_OF = {part: slug for slug, (_name, parts) in STEPS.items() for part in parts.split()}
TERMS = {"powers": "discipline", "predator": "predator_type"}


@dataclass(frozen=True)
class Step:
    slug: str
    name: str
    counts: list[Count]
    done: bool
    summary: str  # of the word that it is about


def step_of(rules: Rules, part: str) -> str:
    """Of a count, or of a field of the form."""
    part = part.removeprefix("named:").partition(":")[0]
    found = STEP_OF.get(part, "")
    with_merits = found == "backgrounds" and "merit" in rules.ruleset.creation.advantages
    return "merits" if with_merits else found


def steps(rules: Rules, character: Character, sheet: Sheet) -> list[Step]:
    told = story.by_part(character)
    lacking = {step_of(rules, part) for part in creation.lacking(rules, sheet, told)}
    if any(creation.check_predator(rules, sheet, grants.predator_of(rules, sheet))):
        lacking.add("predator")
    counted = counts(rules, sheet)
    found = []
    hunts = "predator_type" in rules.ruleset.choices and sheet.creature != "ghoul"
    skipped = {"predator": not hunts, "backgrounds": step_of(rules, "background") == "merits"}
    for slug, (name, _parts) in STEPS.items():
        own = [count for count in counted if step_of(rules, count.part) == slug]
        done = slug not in lacking and all(count.met and not count.left for count in own)
        if not skipped.get(slug):
            found.append(Step(slug, str(name), own, done, rules.summary_of(TERMS.get(slug, slug))))
    return found


def predator_step(rules: Rules, sheet: Sheet) -> dict[str, object]:
    chosen = grants.predator_of(rules, sheet)
    cover = grants.predators_cover(rules, sheet)
    others = [x for x in rules.traits.of_kind("predator_type") if x.is_offered and x is not chosen]

    def buttons(grant: grants.Grant, left: int) -> list[tuple[str, str, int]]:
        ways = creation.ways_to_take(rules, sheet, grant, left)
        return [(trait_name(rules, trait), f"{dots}:{trait}", dots) for trait, dots in ways]

    return {
        "predator": chosen,
        "granted": [
            (grants.name_as_granted(rules, sheet, x) or trait_name(rules, x), n)
            for x, n in cover.granted.items()
        ],
        "open_grants": [
            (describe.grant(grant.text), left, buttons(grant, left)) for grant, left in cover.open
        ],
        "predators": [(x, list(creation.check_predator(rules, sheet, x))) for x in others],
    }
