"""An actor from Foundry VTT's WoD5E system, which was once called vtm5e."""

from datetime import UTC, datetime
from typing import Annotated, Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic import AliasChoices, Field

from characters.models import Kind
from larp.files.reading.cells import tidy
from larp.files.reading.loose import Dots, Loose, Xp
from larp.files.reading.scribe import Scribe, in_words
from larp.files.reading.source import Source, parsed
from larp.files.reading.values import Line, Reading, brought_forward
from larp.files.reading.words import key

DISCIPLINES = {"sorcery": "Blood Sorcery", "alchemy": "Thin-Blood Alchemy"}
RITES = {"rituals": "ritual", "ceremonies": "ceremony"}  # they pose as Disciplines
STORY = ("biography", "appearance", "notes", "privatenotes", "equipment")
YEAR_2200 = 7_258_118_400_000  # in milliseconds
INNER = AliasChoices("system", "data")  # the second is from before Foundry 10


class Rated(Loose):
    value: Dots = 0
    bonuses: list[Loose] = []  # a Skill's specialties


class Totals(Loose):
    value: Xp = 0
    max: Xp = 0


class Experience(Loose):
    name: str = ""
    value: Xp = 0
    timestamp: Annotated[float, Field(ge=0, le=YEAR_2200)] | None = None


class Blood(Loose):
    potency: Dots | None = None
    generation: str = ""


class System(Loose):
    attributes: dict[str, Rated] = {}
    abilities: dict[str, Rated] = {}  # what older actors call Attributes
    skills: dict[str, Rated] = {}
    disciplines: dict[str, Rated] = {}
    blood: Blood = Blood()
    humanity: Rated | None = None
    hunger: Rated | None = None
    exp: Totals = Totals()
    experiences: list[Experience] = []
    headers: dict[str, Any] = {}
    clan: dict[str, Any] | str = ""


class ItemFacts(Loose):
    discipline: str = ""
    level: Dots = 1
    featuretype: str = "merit"
    points: Dots = 0


class Item(Loose):
    name: str = ""
    type: str = ""
    system: ItemFacts = Field(ItemFacts(), validation_alias=INNER)


class Actor(Loose):
    name: str = ""
    type: str
    system: System = Field(validation_alias=INNER)
    items: list[Item] = []


def recognises(source: Source) -> bool:
    return "type" in source.json and bool({"system", "data"} & source.json.keys())


def read(source: Source, reading: Reading) -> None:
    reading.format = _("Foundry actor")
    actor = parsed(Actor, source.json)
    system, scribe = actor.system, Scribe(reading, actor.name, _("At name"))
    if actor.type == "spc":
        scribe.warn(_("A Foundry storyteller character has no Attributes, so each is 1."))
        for pools in ("standarddicepools", "exceptionaldicepools"):
            scribe.detail(_("Dice pools"), in_words(system.rest.get(pools)))
    kind = str(system.rest.get("spcType") or "vampire") if actor.type == "spc" else actor.type
    scribe.identity("creature", "vampire" if kind == "character" else kind)
    if not any(key(item.type) == "clan" for item in actor.items):
        clan = system.clan.get("value") if isinstance(system.clan, dict) else system.clan
        scribe.identity("clan", in_words(clan))
    _read_traits(scribe, system)
    for item in actor.items:
        _read_item(scribe, item)
    for name, value in system.headers.items():
        scribe.detail(capfirst(name), in_words(value))
    for name in STORY:
        scribe.note(in_words(system.rest.get(name)))
    _read_xp(scribe, system)
    scribe.finish()


def _read_traits(scribe: Scribe, system: System) -> None:
    rated = {"attribute": system.abilities | system.attributes, "skill": system.skills}
    for kind, ratings in (rated | {"discipline": system.disciplines}).items():
        for name, rating in ratings.items():
            if name not in RITES:
                scribe.trait(kind, DISCIPLINES.get(name, name.title()), rating.value)
            for bonus in rating.bonuses:
                if specialty := in_words(bonus.rest.get("source")):
                    scribe.detail(_("Skill specialties"), f"{specialty} ({name.title()})")
    if system.blood.potency is not None and scribe.arrival.sheet.creature == "vampire":
        scribe.rate("potency", system.blood.potency)
    if system.humanity:
        scribe.rate("humanity", system.humanity.value)
    scribe.generation(system.blood.generation)
    if system.hunger:
        scribe.arrival.trackers["hunger"] = system.hunger.value


def _read_item(scribe: Scribe, item: Item) -> None:
    facts, kind, discipline = item.system, key(item.type), key(item.system.discipline)
    if kind == "clan":
        scribe.identity("clan", item.name)
    elif kind == "power" and discipline in RITES:
        scribe.trait(RITES[discipline], item.name, facts.level)
    elif kind == "power":
        scribe.power(item.name, DISCIPLINES.get(discipline, facts.discipline))
    elif kind == "feature":
        scribe.trait(key(facts.featuretype), item.name, facts.points)
    elif kind == "predatortype":
        scribe.detail(_("Predator type"), item.name)
    elif item.name:
        scribe.unknown(_("item"), item.name, capfirst(item.type), item.name)


def _read_xp(scribe: Scribe, system: System) -> None:
    # An actor that Progeny wrote has its XP in `value`, and 0 for `max`.
    earned = system.exp.max or max(system.exp.value, 0)
    lines = brought_forward(earned, system.exp.value)
    for entry in system.experiences:
        at = datetime.fromtimestamp(entry.timestamp / 1000, UTC) if entry.timestamp else None
        kind = Kind.AWARD if entry.value > 0 else Kind.SPEND
        if entry.value:
            lines.append(Line(kind, entry.value, tidy(entry.name), at))
    scribe.arrival.lines = lines
