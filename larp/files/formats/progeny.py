"""A character from Progeny, the V5 character creator."""

import re
from collections import Counter

from django.utils.text import camel_case_to_spaces, capfirst
from django.utils.translation import gettext as _
from pydantic import Field

from larp.files.reading.loose import Dots, Loose, Xp
from larp.files.reading.scribe import Scribe, in_words
from larp.files.reading.source import Source, parsed
from larp.files.reading.values import Reading

# Progeny's own bookkeeping, and what Seneschal works out for itself.
NOT_KEPT = {
    "id",
    "version",
    "characterVersion",
    "availableDisciplineNames",
    "willpower",
    "maxHealth",
}
STORY = {"sire", "ambition", "desire", "sect", "chronicle", "touchstones", "skillSpecialties"}


class Pick(Loose):
    name: str
    level: Dots = 1
    discipline: str = ""
    type: str = ""


class Predator(Loose):
    name: str = ""
    specialties: list[Loose] = Field([], alias="pickedSpecialties")
    picks: list[Pick] = Field([], alias="pickedMeritsAndFlaws")


class Tonight(Loose):
    hunger: Dots | None = None
    spent: Xp = Field(0, alias="experienceSpent")


class Character(Loose):
    name: str = ""
    clan: str = ""
    player: str = ""
    description: str = ""
    notes: str = ""
    generation: Dots | None = None
    humanity: Dots | None = None
    potency: Dots | None = Field(None, alias="bloodPotency")
    attributes: dict[str, Dots] = {}
    skills: dict[str, Dots] = {}
    powers: list[Pick] = Field([], alias="disciplines")
    levels: dict[str, Dots] = Field({}, alias="disciplineLevels")
    rituals: list[Pick] = []
    ceremonies: list[Pick] = []
    merits: list[Pick] = []
    flaws: list[Pick] = []
    predator: Predator = Field(Predator(), alias="predatorType")
    experience: Xp = 0
    ephemeral: Tonight = Tonight()


def recognises(source: Source) -> bool:
    return {"attributes", "disciplines"} <= source.json.keys() and "system" not in source.json


def _states_dots(version: object) -> bool:
    """From version 9. One that is absent, or is the text `progeny_1.0.0`, is older."""
    return bool(re.fullmatch(r"9|[1-9][0-9]+", str(version)))


def read(source: Source, reading: Reading) -> None:
    reading.format = _("Progeny character")
    given = parsed(Character, source.json)
    scribe = Scribe(reading, given.name, _("At name"))
    scribe.identity("clan", given.clan)
    for trait in ("potency", "humanity", "generation"):
        # Progeny leaves Humanity at 0 until it has worked the figure out.
        if (dots := getattr(given, trait)) or (dots == 0 and trait == "potency"):
            scribe.rate(trait, dots)

    # Dots are the number of powers, whatever their levels, until the file starts to state them.
    disciplines = dict(Counter(power.discipline.lower() for power in given.powers))
    if _states_dots(given.rest.get("version")):
        disciplines |= {name.rpartition(":")[2].lower(): n for name, n in given.levels.items()}
    rated = {"attribute": given.attributes, "skill": given.skills, "discipline": disciplines}
    for kind, ratings in rated.items():
        for name, dots in ratings.items():
            scribe.trait(kind, name.title(), dots)
    for power in given.powers:
        scribe.power(power.name, power.discipline)
    picks = {
        "ritual": given.rituals,
        "ceremony": given.ceremonies,
        "merit": given.merits + given.predator.picks,
        "flaw": given.flaws,
    }
    for kind, picked in picks.items():
        for pick in picked:
            scribe.trait("flaw" if pick.type == "flaw" else kind, pick.name, pick.level)

    _keep_the_story(scribe, given)
    arrival = scribe.arrival
    arrival.player = given.player
    arrival.earned, arrival.available = given.experience, given.experience - given.ephemeral.spent
    if given.ephemeral.hunger is not None:
        arrival.trackers["hunger"] = given.ephemeral.hunger
    scribe.finish()


def _keep_the_story(scribe: Scribe, given: Character) -> None:
    scribe.note(f"{given.description}\n\n{given.notes}")
    scribe.detail(_("Predator type"), given.predator.name)
    scribe.detail(_("Skill specialties"), in_words([x.rest for x in given.predator.specialties]))
    for name, value in given.rest.items():
        label, text = capfirst(camel_case_to_spaces(name)), in_words(value)
        if name in STORY:
            scribe.detail(label, text)
        elif text and name not in NOT_KEPT:
            scribe.unknown(_("field"), name, label, text)
