"""An actor from Foundry VTT's Chronicles of Darkness system, whose id is `mta`."""

from typing import Annotated

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic import Field

from characters.models import Kind, Status
from exchange.reading.builder import SheetBuilder
from exchange.reading.cells import tidy
from exchange.reading.lenient import FOUNDRY_DATA, Dots, LenientModel
from exchange.reading.markup import in_words, label_for
from exchange.reading.secret_text import without_secrets
from exchange.reading.source import Source, parsed
from exchange.reading.values import ImportedBond, Line, Reading, brought_forward
from exchange.reading.words import key
from rulebook.core.xp import BEAT, hundredths

Beats = Annotated[int, Field(ge=-99_999, le=99_999)]
GROUPS = {
    "attribute": ("attributes_physical", "attributes_social", "attributes_mental"),
    "skill": ("skills_physical", "skills_social", "skills_mental"),
    "discipline": ("disciplines_common", "disciplines_unique", "disciplines_own"),
}
# Every actor has the fields of every kind of creature, so only those of its own are read.
# Each kind has a group of traits, in which one stands for Blood Potency, and then its other fields.
CREATURES = {
    "vampire": ("bloodPotency", ["bloodline", "covenant", "banes", "vampireAge"]),
    "ghoul": ("", ["bloodline", "covenant", "family"]),
    "werewolf": ("primalUrge", ["auspice", "tribe", "werewolf_renown"]),
    "mage": ("gnosis", ["shadowName", "path", "order", "legacy", "arcana_gross", "arcana_subtle"]),
    "changeling": ("wyrd", ["seeming", "kith", "court"]),
    "demon": ("primum", ["incarnation", "agenda", "catalyst"]),
    "sineater": ("synergy", ["burden", "haunts"]),
    "hunter": ("", ["cell", "compact", "conspiracy", "theCode"]),
}
STORY = ("description", "notes")
MORTALS = ("sleepwalker", "proximi")
PARTICULARS = ("age", "sex", "faction", "aspirations")


class Rated(LenientModel):
    value: Dots = 0
    label: str = ""  # of a Discipline that a table has added
    specialties: list[str] = []


class Track(LenientModel):
    """Each figure counts the boxes that are free of that damage, and of any worse."""

    max: Dots = 0
    value: Dots | None = None
    lethal: Dots | None = None
    aggravated: Dots | None = None


class Progress(LenientModel):
    name: str = ""
    beats: Beats = 0


class System(LenientModel):
    kind: str = Field("Mortal", alias="characterType")
    is_dead: bool = Field(False, alias="isDead")
    clan: str = ""
    health: Track = Track()
    willpower: Track = Track()
    vitae: Track = Track()
    integrity: Dots | None = None
    beats: Beats = 0
    experience: Beats = 0
    progress: list[Progress] = []


class Group(LenientModel):
    traits: dict[str, Rated] = {}


class ItemFacts(LenientModel):
    description: str = ""
    discipline: str = ""
    rating: Dots = 1
    stage: Dots = 1


class Item(LenientModel):
    name: str = ""
    type: str = ""
    system: ItemFacts = Field(ItemFacts(), validation_alias=FOUNDRY_DATA)


class Actor(LenientModel):
    name: str = ""
    system: System = Field(validation_alias=FOUNDRY_DATA)
    items: list[Item] = []


def recognises(source: Source) -> bool:
    inner = source.json.get("system", source.json.get("data"))
    return isinstance(inner, dict) and "attributes_physical" in inner


def read(source: Source, reading: Reading) -> None:
    reading.format = _("Foundry actor (Chronicles of Darkness)")
    secrets: list[str] = []
    actor = parsed(Actor, without_secrets(source.json, secrets))
    system = actor.system
    builder = SheetBuilder(reading, actor.name, _("At name"))
    builder.keep_secrets(secrets)
    kind = key(system.kind)
    builder.identity("creature", "Mortal" if kind in (*MORTALS, "hunter") else system.kind)
    if kind in ("vampire", "ghoul"):
        builder.identity("clan", system.clan)
    if system.is_dead:
        builder.incoming.status = Status.DEAD
    _read_ratings(builder, system)
    _read_nature(builder, system, kind)
    _read_tracks(builder, system, kind)
    for name in STORY:
        builder.note(in_words(system.rest.get(name)))
    for item in actor.items:
        _read_item(builder, item)
    _read_xp(builder, system)
    builder.leave_out(actor.filled("type"))
    builder.finish()


def _group(system: System, name: str) -> dict[str, Rated]:
    return parsed(Group, {"traits": system.rest.get(name)}).traits


def _read_ratings(builder: SheetBuilder, system: System) -> None:
    for kind, groups in GROUPS.items():
        for group in groups:
            for name, rated in _group(system, group).items():
                builder.trait(kind, rated.label or label_for(name), rated.value)
                for specialty in filter(None, map(tidy, rated.specialties)):
                    builder.specialty(specialty, label_for(name))


def _read_nature(builder: SheetBuilder, system: System, kind: str) -> None:
    potency, fields = CREATURES.get(kind, ("", []))
    for name, rated in _group(system, f"{kind}_traits").items():
        if name == potency and rated.value:  # 0 is what a new actor has
            builder.rate("potency", rated.value)
        elif name == "humanity":
            builder.rate("humanity", rated.value)
        else:
            builder.as_text(label_for(name), rated.value)
    if kind in ("mortal", "ghoul", "hunter", *MORTALS) and system.integrity is not None:
        builder.rate("humanity", system.integrity)
    for name in (*PARTICULARS, *fields):
        builder.detail(label_for(name.replace("_", " ")), in_words(system.rest.get(name)))
    # The sheet shows these two fields under a vampire's names for them.
    anchors = ("Mask", "Dirge") if kind == "vampire" else ("Virtue", "Vice")
    for label, name in zip(anchors, ("virtue", "vice"), strict=True):
        builder.detail(label, in_words(system.rest.get(name)))
    read = (*PARTICULARS, *fields, *STORY, "virtue", "vice", "scelestiType")
    # Every other text is empty on a new actor, so somebody has typed these.
    typed = {x: text for x, text in system.filled(*read).items() if isinstance(system.rest[x], str)}
    builder.keep_unknown_fields({label_for(name): text for name, text in typed.items()})
    touchstones = system.rest.get(f"touchstones_{kind}")
    if isinstance(touchstones, dict):
        builder.tell("touchstones", map(in_words, touchstones.values()))


def _read_tracks(builder: SheetBuilder, system: System, kind: str) -> None:
    health = system.health
    free = health.max
    marked = []
    for left in (health.aggravated, health.lethal, health.value):
        still_free = free if left is None else min(left, free)
        marked.append(free - still_free)
        free = still_free
    aggravated, lethal, bashing = marked
    kinds = builder.rules.ruleset.damage_kinds
    builder.damage(bashing if "lethal" in kinds else bashing + lethal, aggravated)
    if "lethal" in kinds:
        builder.incoming.trackers["lethal"] = lethal
    builder.lengths = {"health": health.max, "willpower": system.willpower.max}
    tracks = {"willpower": system.willpower}
    if kind in ("vampire", "ghoul"):
        tracks["vitae"] = system.vitae
    for slug, track in tracks.items():
        if track.value:  # 0 is what a new actor has
            builder.incoming.trackers[slug] = track.value


def _read_item(builder: SheetBuilder, item: Item) -> None:
    facts = item.system
    builder.describe(tidy(item.name), in_words(facts.description))
    if item.type in ("merit", "coil"):
        builder.feature(item.type, item.name, facts.rating)
    elif item.type == "scale":
        builder.trait("scale", item.name, 1)
    elif item.type == "discipline_power":
        # The field starts as Animalism, and many leave it so.
        builder.power(item.name, "" if facts.discipline == "Animalism" else facts.discipline)
    elif item.type in ("devotion", "rite"):
        builder.power(item.name)
    elif item.type == "vinculum" and not builder.reading.own:
        text = f"Vinculum: {item.name} {facts.stage}"
        builder.incoming.bonds.append(ImportedBond(tidy(item.name), facts.stage, text))
    elif item.name:
        builder.unknown(_("item"), item.name, capfirst(item.type.replace("_", " ")), item.name)


def _read_xp(builder: SheetBuilder, system: System) -> None:
    """`beats` and `experience` are only what the actor began with."""
    start = system.beats * BEAT + hundredths(system.experience)
    lines = brought_forward(max(start, 0), start)
    for entry in system.progress:
        if entry.beats:
            kind = Kind.AWARD if entry.beats > 0 else Kind.SPEND
            lines.append(Line(kind, entry.beats * BEAT, tidy(entry.name)))
    builder.incoming.lines = lines
