"""An actor from Foundry VTT's WoD5E system, which was once called vtm5e."""

from datetime import UTC, datetime
from typing import Annotated, Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic import Field

from characters.models import Kind
from exchange.reading import limits
from exchange.reading.builder import SheetBuilder
from exchange.reading.cells import short, tidy
from exchange.reading.lenient import FOUNDRY_DATA, Dots, LenientModel, Xp
from exchange.reading.limits import Unreadable
from exchange.reading.markup import in_words, label_for
from exchange.reading.secret_text import without_secrets
from exchange.reading.source import Source, parsed
from exchange.reading.values import Line, Reading, brought_forward
from exchange.reading.words import key
from rulebook.character.sheet import highest, kind_of

DISCIPLINES = {"sorcery": "Blood Sorcery", "alchemy": "Thin-Blood Alchemy"}
RITES = {"rituals": "ritual", "ceremonies": "ceremony"}  # they pose as Disciplines
ACTORS = ("vampire", "character", "ghoul", "mortal", "hunter", "werewolf", "spc")
GROUPS = ("group", "coterie", "cell")
STORY = ("description", "biography", "appearance", "notes", "privatenotes", "equipment")
POOLS = ("standarddicepools", "exceptionaldicepools")
BOOKKEEPING = ["spcType", "gamesystem", "settings", "locked", "group", "hasSkillAttributeData"]
BOOKKEEPING += ["derivedXP", "sortedAttributes", "sortedSkills"]
BOOKKEEPING += ["selectedDiscipline", "selectedDisciplinePower"]
# Every actor has these, at their defaults, but only one kind's sheet shows them.
OWN_FIELDS = {
    "werewolf": [
        *("activeForm", "formOverride", "forms", "gifts", "selectedGift", "selectedGiftPower"),
        *("balance", "talismans", "rage", "frenzyActive", "crinosHealth", "lostTheWolf", "renown"),
    ],
    "hunter": ["despair", "desperation", "danger", "edges", "selectedEdge", "selectedEdgePerk"],
    "spirit": ["power", "manifestation"],
}
YEAR_2200 = 7_258_118_400_000  # in milliseconds


class Rated(LenientModel):
    value: Dots = 0
    bonuses: list[LenientModel] = []  # a Skill's specialties


class Humanity(LenientModel):
    value: Dots = 0
    stains: Dots = 0


class Track(LenientModel):
    max: Dots = 0
    superficial: Dots = 0
    aggravated: Dots = 0


class Bio(LenientModel):
    age: dict[str, Any] = {}
    history: str = ""


class Totals(LenientModel):
    value: Xp = 0
    max: Xp = 0


class Experience(LenientModel):
    name: str = ""
    value: Xp = 0
    timestamp: Annotated[float, Field(ge=0, le=YEAR_2200)] | None = None


class Blood(LenientModel):
    potency: Dots | None = None
    generation: str = ""


class System(LenientModel):
    attributes: dict[str, Rated] = {}
    abilities: dict[str, Rated] = {}  # what older actors call Attributes
    skills: dict[str, Rated] = {}
    disciplines: dict[str, Rated] = {}
    blood: Blood = Blood()
    humanity: Humanity | None = None
    health: Track = Track()
    willpower: Track = Track()
    bio: Bio = Bio()
    hunger: Rated | None = None
    exp: Totals = Totals()
    experiences: list[Experience] = []
    headers: dict[str, Any] = {}
    clan: dict[str, Any] | str = ""


class ItemFacts(LenientModel):
    discipline: str = ""
    level: Dots = 1
    featuretype: str = "merit"
    points: Dots = 0
    description: str = ""


class Item(LenientModel):
    name: str = ""
    type: str = ""
    system: ItemFacts = Field(ItemFacts(), validation_alias=FOUNDRY_DATA)


class Actor(LenientModel):
    name: str = ""
    type: str
    system: System = Field(validation_alias=FOUNDRY_DATA)
    items: list[Item] = []


class Members(LenientModel):
    members: list[Any] = []


class Coterie(LenientModel):
    name: str = ""
    system: Members = Field(validation_alias=FOUNDRY_DATA)


def recognises(source: Source) -> bool:
    inner = source.json.get("system", source.json.get("data"))
    if not isinstance(inner, dict) or "attributes_physical" in inner:  # Chronicles of Darkness
        return False
    return source.json.get("type") in (*ACTORS, *GROUPS)


def read(source: Source, reading: Reading) -> None:
    reading.format = _("Foundry actor")
    secrets: list[str] = []
    public = without_secrets(source.json, secrets)
    if source.json["type"] in GROUPS:
        _read_group(parsed(Coterie, public), reading)
        return
    actor = parsed(Actor, public)
    system = actor.system
    builder = SheetBuilder(reading, actor.name, _("At name"))
    builder.keep_secrets(secrets)
    kind = str(system.rest.get("spcType") or "vampire") if actor.type == "spc" else actor.type
    builder.identity("creature", "vampire" if kind == "character" else kind)
    if not any(key(item.type) == "clan" for item in actor.items):
        clan = system.clan.get("value") if isinstance(system.clan, dict) else system.clan
        builder.identity("clan", in_words(clan))
    _read_traits(builder, system)
    _read_tracks(builder, system)
    if actor.type == "spc":
        _read_pools(builder, system)
    _read_story(builder, system, kind)
    for item in actor.items:
        _read_item(builder, item)
    _read_potency(builder, system.blood.potency)
    _read_xp(builder, system)
    builder.leave_out([*actor.filled(), *(x for item in actor.items for x in item.system.filled())])
    builder.finish()


def _read_group(coterie: Coterie, reading: Reading) -> None:
    reading.format = _("Foundry coterie")
    if not (name := tidy(coterie.name)[:120]):
        raise Unreadable(_("At name: a coterie needs a name."))
    members = coterie.system.members[: limits.MAX_CHARACTERS]
    named = (x.get("name") if isinstance(x, dict) else x for x in members)
    reading.groups["coterie", name] = [tidy(in_words(x)) for x in named]
    if left := ", ".join(map(short, list(coterie.filled("type") | coterie.system.filled())[:50])):
        reading.warn(_("These parts of the file are left out: %(names)s."), names=left)


def _read_tracks(builder: SheetBuilder, system: System) -> None:
    builder.lengths = {"health": system.health.max, "willpower": system.willpower.max}
    builder.damage(system.health.superficial, system.health.aggravated)
    builder.wounds("Willpower damage", system.willpower.superficial, system.willpower.aggravated)
    if system.humanity:
        builder.incoming.trackers["stains"] = system.humanity.stains
    if system.hunger:
        builder.incoming.trackers["hunger"] = system.hunger.value


def _read_pools(builder: SheetBuilder, system: System) -> None:
    """Health and Willpower come from Attributes here, so those are set to give the file's."""
    for pools in POOLS:
        builder.detail("Dice pools", in_words(system.rest.get(pools)))
    message = _(
        "A Foundry storyteller character has no Attributes. Each is 1, but for those that are "
        "set to give its Health and Willpower."
    )
    builder.warn(message)
    for slug, length in builder.lengths.items():
        formula = getattr(builder.rules.ruleset, slug)
        traits = [x for x in formula.traits if kind_of(x) == "attribute"]
        for index, trait in enumerate(traits if length else ()):
            share = (length - formula.base + index) // len(traits)
            builder.ratings[trait] = min(max(share, 1), highest(trait))


def _read_story(builder: SheetBuilder, system: System, kind: str) -> None:
    ages = {"trueage": "True age", "apparent": "Apparent age"}
    for name, value in (system.headers | system.bio.age | system.blood.rest).items():
        if name != "generation":
            builder.detail(ages.get(name) or label_for(name), in_words(value))
    for name, text in system.bio.filled().items():
        builder.detail("Date of" if name == "dateof" else label_for(name), text)
    if history := in_words(system.bio.history):
        builder.note(f"History: {history}")
    for name in STORY:
        builder.note(in_words(system.rest.get(name)))
    others = (name for owner, names in OWN_FIELDS.items() if owner != kind for name in names)
    unknown = system.filled(*BOOKKEEPING, *STORY, *POOLS, *others)
    builder.keep_unknown_fields({label_for(name): text for name, text in unknown.items()})


def _read_traits(builder: SheetBuilder, system: System) -> None:
    rated = {"attribute": system.abilities | system.attributes, "skill": system.skills}
    for kind, ratings in (rated | {"discipline": system.disciplines}).items():
        for name, rating in ratings.items():
            if name not in RITES:
                builder.trait(kind, DISCIPLINES.get(name, name.title()), rating.value)
            for bonus in rating.bonuses:
                if specialty := in_words(bonus.rest.get("source")):
                    builder.specialty(specialty, name)
    if system.humanity:
        builder.rate("humanity", system.humanity.value)
    # Foundry's sheet writes the first, and Progeny the second.
    builder.generation(in_words(system.headers.get("generation")) or system.blood.generation)


def _read_potency(builder: SheetBuilder, potency: int | None) -> None:
    if potency is None or builder.incoming.sheet.creature != "vampire":
        return
    if potency or builder.is_thin_blooded(builder.ratings.get("generation", 0)):
        builder.rate("potency", potency)
    else:
        builder.warn(_("Blood Potency was left at Foundry’s 0, so it starts as on a new sheet."))


def _read_item(builder: SheetBuilder, item: Item) -> None:
    facts = item.system
    kind = key(item.type)
    discipline = key(item.system.discipline)
    description = in_words(facts.description)
    builder.describe(tidy(item.name), description)
    if kind == "clan":
        builder.identity("clan", item.name)
    elif kind == "power" and discipline in RITES:
        builder.trait(RITES[discipline], item.name, facts.level)
    elif kind == "power":
        builder.power(item.name, DISCIPLINES.get(discipline, facts.discipline))
    elif kind == "feature":
        builder.feature(key(facts.featuretype), item.name, facts.points, description)
    elif kind == "predatortype":
        builder.detail("Predator type", item.name)
    elif item.name:
        builder.unknown(_("item"), item.name, capfirst(item.type), item.name)


def _read_xp(builder: SheetBuilder, system: System) -> None:
    # An actor that Progeny wrote has its XP in `value`, and 0 for `max`.
    earned = system.exp.max or max(system.exp.value, 0)
    lines = brought_forward(earned, system.exp.value)
    for entry in system.experiences:
        at = datetime.fromtimestamp(entry.timestamp / 1000, UTC) if entry.timestamp else None
        kind = Kind.AWARD if entry.value > 0 else Kind.SPEND
        if entry.value:
            lines.append(Line(kind, entry.value, tidy(entry.name), at))
    builder.incoming.lines = lines
