"""A character from Progeny, the V5 character creator."""

import re
from collections import Counter

from django.utils.translation import gettext as _
from pydantic import Field

from characters.models.character import named_trait
from exchange.reading.builder import SheetBuilder
from exchange.reading.cells import tidy
from exchange.reading.lenient import Dots, LenientModel, Xp
from exchange.reading.markup import label_for
from exchange.reading.secret_text import without_secrets
from exchange.reading.source import Source, parsed
from exchange.reading.values import Reading
from exchange.reading.words import key
from rulebook.character.sheet import starting_sheet
from rulebook.core.typed_traits import read_traits

BOOKKEEPING = ("id", "version", "characterVersion", "availableDisciplineNames")
STORY = {"sire", "ambition", "desire", "sect", "chronicle"}
# Progeny files these among the merits.
BACKGROUNDS = {"allies", "contact", "contacts", "fame", "haven", "herd", "influence", "mask"}
BACKGROUNDS |= {"mawla", "resources", "retainer", "retainers", "status"}
# Progeny's file has only what the player chose. It adds these itself when it prints a sheet.
PREDATOR_GRANTS = {
    "alleycat": "Contacts (Criminal) 3",
    "bagger": "Iron Gullet 3; Enemy 2",
    "bloodleech": "Prey Exclusion (Mortals) 2",
    "cleaver": "Herd 2; Dark Secret 1",
    "consensualist": "Dark Secret (Masquerade Breacher) 1; Prey Exclusion 1",
    "extortionist": "Enemy 2",
    "farmer": "Farmer 2",
    "graverobber": "Iron Gullet 3; Haven 1; Obvious Predator 2",
    "grimreaper": "Allies 1; Prey Exclusion 1",
    "montero": "Retainers 2",
    "pursuer": "Bloodhound 1; Contacts 1",
    "roadsidekiller": "Herd 2; Prey Exclusion 1",
    "sandman": "Resources 1",
    "scenequeen": "Fame 1; Contacts 1",
    "siren": "Beautiful 2; Enemy 1",
    "trapdoor": "Haven 1",
}
PREDATOR_HUMANITY = dict.fromkeys(("alleycat", "bloodleech", "montero", "pursuer"), -1)
PREDATOR_HUMANITY |= dict.fromkeys(("consensualist", "farmer", "grimreaper"), 1)
PREDATOR_REST = {
    "extortionist": "3 dots between Contacts and Resources",
}


class Pick(LenientModel):
    name: str
    level: Dots = 1
    discipline: str = ""
    type: str = ""


class Specialty(LenientModel):
    name: str = ""
    skill: str = ""


class Touchstone(LenientModel):
    name: str = ""
    description: str = ""
    conviction: str = ""


class Predator(LenientModel):
    name: str = ""
    discipline: str = Field("", alias="pickedDiscipline")
    specialties: list[Specialty] = Field([], alias="pickedSpecialties")
    picks: list[Pick] = Field([], alias="pickedMeritsAndFlaws")


class Tonight(LenientModel):
    hunger: Dots | None = None
    spent: Xp = Field(0, alias="experienceSpent")
    normal: Dots = Field(0, alias="superficialDamage")
    aggravated: Dots = Field(0, alias="aggravatedDamage")
    stains: Dots = Field(0, alias="humanityStains")


class Character(LenientModel):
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
    specialties: list[Specialty] = Field([], alias="skillSpecialties")
    touchstones: list[Touchstone | str] | str = []
    health: Dots = Field(0, alias="maxHealth")
    willpower: Dots = 0
    experience: Xp = 0
    ephemeral: Tonight = Tonight()


def recognises(source: Source) -> bool:
    return {"attributes", "disciplines"} <= source.json.keys() and "system" not in source.json


def _states_dots(version: object) -> bool:
    """From version 9. One that is absent, or is the text `progeny_1.0.0`, is older."""
    return bool(re.fullmatch(r"9|[1-9][0-9]+", str(version)))


def read(source: Source, reading: Reading) -> None:
    reading.format = _("Progeny character")
    secrets: list[str] = []
    given = parsed(Character, without_secrets(source.json, secrets))
    builder = SheetBuilder(reading, given.name, _("At name"))
    builder.keep_secrets(secrets)
    builder.identity("clan", given.clan)
    builder.rate("potency", given.potency or _potency(builder, given))
    for trait in ("humanity", "generation"):
        if dots := getattr(given, trait):  # 0 until Progeny has worked the figure out
            builder.rate(trait, dots)

    # Dots are the number of powers, whatever their levels, until the file starts to state them.
    disciplines = dict(Counter(tidy(power.discipline).lower() for power in given.powers))
    if _states_dots(given.rest.get("version")):
        disciplines |= {name.rpartition(":")[2].lower(): n for name, n in given.levels.items()}
    rated = {"attribute": given.attributes, "skill": given.skills, "discipline": disciplines}
    for kind, ratings in rated.items():
        for name, dots in ratings.items():
            builder.trait(kind, name.title(), dots)
    for power in given.powers:
        builder.power(power.name, power.discipline)
    picks = {
        "ritual": given.rituals,
        "ceremony": given.ceremonies,
        "merit": given.merits + given.predator.picks,
        "flaw": given.flaws,
    }
    for kind, picked in picks.items():
        for pick in picked:
            builder.feature(_kind(pick, kind), pick.name, pick.level)
    described = (*given.powers, *(pick for picked in picks.values() for pick in picked))
    builder.leave_out(name for part in (*described, given.predator) for name in part.filled())
    builder.lengths = {"health": given.health, "willpower": given.willpower}

    _read_predator(builder, given)
    _keep_the_story(builder, given)
    incoming = builder.incoming
    incoming.player = given.player
    incoming.earned = given.experience
    incoming.available = given.experience - given.ephemeral.spent
    if given.ephemeral.hunger is not None:
        incoming.trackers["hunger"] = given.ephemeral.hunger
    builder.finish()


def _potency(builder: SheetBuilder, given: Character) -> int:
    """Progeny writes 0 for “unset”, and works it out from the generation when it prints."""
    if builder.is_thin_blooded(given.generation or 0):
        return 0
    potency = 2 if 0 < (given.generation or 0) < 12 else 1
    return potency + 1 if key(given.predator.name) == "bloodleech" else potency


def _kind(pick: Pick, listed_as: str) -> str:
    if pick.type == "flaw":
        return "flaw"
    bare = key(re.split(r"[(:]", pick.name)[0])
    return "background" if listed_as == "merit" and bare in BACKGROUNDS else listed_as


def _read_predator(builder: SheetBuilder, given: Character) -> None:
    """The grants are Progeny's, which are the tabletop game's and differ from the lists here."""
    predator = given.predator
    lists = builder.rules.traits
    builder.detail("Predator type", predator.name)
    if key(predator.name) in PREDATOR_GRANTS:
        builder.warn(
            _("The predator type’s dots are added as Progeny gives them, not as listed here.")
        )
    held = {lists.spelling(named_trait(kind, name)) for kind, name, *_rest in builder.named}
    for name, dots in read_traits(PREDATOR_GRANTS.get(key(predator.name), ""), "merit"):
        kind = "flaw" if lists.entry(named_trait("flaw", name)) else _kind(Pick(name=name), "merit")
        if any(key(pick.name) == key(name) for pick in predator.picks):
            continue
        again = lists.spelling(named_trait(kind, name)) in held
        builder.trait(kind, f"{name} ({predator.name})" if again else name, dots)
    if not given.humanity and (change := PREDATOR_HUMANITY.get(key(predator.name))):
        builder.rate("humanity", starting_sheet(builder.rules).rating("humanity") + change)
    unused = key(predator.discipline) not in {key(power.discipline) for power in given.powers}
    rest = [
        PREDATOR_REST.get(key(predator.name)),
        unused and predator.discipline and f"{predator.discipline.title()} 1",
    ]
    builder.as_text("What the predator type gives in Progeny", ", ".join(x for x in rest if x))


def _keep_the_story(builder: SheetBuilder, given: Character) -> None:
    tonight = given.ephemeral
    touchstones = given.touchstones
    builder.note(f"{given.description}\n\n{given.notes}")
    for one in (*given.specialties, *given.predator.specialties):
        if one.name:
            builder.specialty(one.name, one.skill)
    people = [
        Touchstone(name=x) if isinstance(x, str) else x
        for x in ([touchstones] if isinstance(touchstones, str) else touchstones)
    ]
    builder.tell("touchstones", (": ".join(filter(None, (x.name, x.description))) for x in people))
    builder.tell("convictions", (x.conviction for x in people))
    builder.damage(tonight.normal, tonight.aggravated)
    builder.incoming.trackers["stains"] = tonight.stains
    for name, text in (given.filled(*BOOKKEEPING) | tonight.filled()).items():
        if name in STORY:
            builder.detail(label_for(name), text)
        else:
            builder.unknown(_("field"), name, label_for(name), text)
