"""Seneschal's own exports: one character, or a whole chronicle."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import AfterValidator, AwareDatetime, Field, create_model

from characters.queries.story import LISTS, STORY_NAMES, as_lines
from chronicles.core.dates import check_year
from exchange.reading.builder import SheetBuilder
from exchange.reading.lenient import Dots, LenientModel, Xp
from exchange.reading.limits import Unreadable
from exchange.reading.source import CHRONICLE, Source, parsed
from exchange.reading.values import Line, Reading
from rulebook.character.sheet import BARE_TRAITS, IDENTITY, kind_of, slug_of

CHARACTER = "seneschal-character"
VERSIONS = {CHARACTER: 3, CHRONICLE: 3}


def _in_range(moment: datetime) -> datetime:
    try:
        check_year(moment)
    except ValidationError as error:  # pydantic names the place only of a ValueError
        raise ValueError(error.messages[0]) from None
    return moment


class Entry(LenientModel):
    at: Annotated[AwareDatetime, AfterValidator(_in_range)]
    kind: Literal["award", "spend"]
    amount: Xp
    reason: str = ""


class Character(LenientModel):
    name: str = ""
    status: str = ""
    creature: str = ""
    clan: str = ""
    chosen_discipline: str = ""
    traits: dict[str, Dots] = {}
    names: dict[str, str] = {}
    details: dict[str, str] = {}  # until version 3, her story too
    trackers: dict[str, Dots] = {}
    signs: list[str] = []
    public_notes: str = ""
    notes: str = ""
    storyteller_notes: str = ""
    portrait: str = ""
    died_on: date | None = None
    cause_of_death: Annotated[str, Field(max_length=500)] = ""
    ledger: list[Entry] = []


_told: dict[str, Any] = {x: (list[str], []) if x in LISTS else (str, "") for x in STORY_NAMES}
Story = create_model("Story", __base__=LenientModel, **_told)


def recognises(source: Source) -> bool:
    return source.json.get("format") in (CHARACTER, CHRONICLE)


def read(source: Source, reading: Reading) -> None:
    if source.json.get("version") not in range(1, VERSIONS[source.json["format"]] + 1):
        raise Unreadable(_("A later release of Seneschal wrote this export. Upgrade to read it."))
    if source.json["format"] == CHRONICLE:
        reading.format = _("Seneschal chronicle")
        reading.archive = source.json
        return
    reading.format = _("Seneschal character")
    given = parsed(Character, source.json)
    story = parsed(Story, source.json)
    builder = SheetBuilder(reading, given.name, _("At name"))
    for part in IDENTITY:
        builder.identity(part, getattr(given, part))
    for trait, dots in given.traits.items():
        if trait in BARE_TRAITS:
            builder.rate(trait, dots)
        elif kind_of(trait) == "power":
            builder.power(slug_of(trait))
        else:
            builder.exactly(trait, dots, given.names.get(trait, ""))
    for part in STORY_NAMES:
        builder.tell(part, as_lines(getattr(story, part)))
    for label, text in given.details.items():
        builder.detail(label, text)
    for field in ("public_notes", "notes", "storyteller_notes"):
        builder.note(getattr(given, field), field)
    builder.status(given.status)
    builder.leave_out(given.filled("format", "version", "ruleset", *STORY_NAMES))
    builder.signs(given.signs)
    builder.incoming.portrait = given.portrait
    builder.incoming.death = given.model_dump(include={"died_on", "cause_of_death"})
    builder.incoming.trackers = given.trackers
    builder.incoming.lines = [
        Line(x.kind, x.amount, x.reason, x.at) for x in given.ledger if x.amount
    ]
    builder.finish()
