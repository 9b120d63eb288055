"""Words to start from, for the parts of her story that the rules ask for."""

from collections.abc import Mapping, Sequence

from rulebook.character.sheet import Sheet
from rulebook.core.words import _
from rulebook.learning.creation import lines_due
from rulebook.rulesets.leanings import leaning_of
from rulebook.rulesets.rules import Rules


def _suggestions() -> dict[str, list[str]]:
    """Model-labelled."""
    return {
        "convictions": [
            _("Never leave a debt unpaid"),
            _("Protect those who cannot fight"),
            _("Keep every promise"),
            _("Never take a life in anger"),
        ],
        "touchstones": [
            _("An old friend who asks no questions"),
            _("A neighbour who leaves the light on"),
            _("A younger cousin who still writes"),
        ],
        "aspirations": [
            _("Find an ally at court"),
            _("Learn who really runs this city"),
            _("Be owed a favour"),
        ],
    }


def fill_story(
    rules: Rules, sheet: Sheet, story: Mapping[str, Sequence[str]]
) -> dict[str, str | list[str]]:
    """The parts that grow, each with what she had written first."""
    grown: dict[str, str | list[str]] = {}
    concept = leaning_of(rules, sheet.clan).concept
    if concept and not story.get("concept"):
        grown["concept"] = _(concept)
    due = lines_due(rules, sheet, story)
    place = sorted(rules.clans).index(sheet.clan) if sheet.clan in rules.clans else 0
    for part, lines in _suggestions().items():
        first = place % len(lines)  # so that the clans do not all tell one story
        suggested = lines[first:] + lines[:first]
        written = story.get(part, ())
        if len(written) < due.get(part, 0):
            grown[part] = [*written, *(x for x in suggested if x not in written)][: due[part]]
    return grown
