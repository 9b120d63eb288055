"""Grapevine 3's exchange (.gex) and game (.gv3) files, where they were saved as XML."""

import io
import re
from collections import Counter
from xml.etree.ElementTree import Element, ParseError

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from characters.models import Kind
from characters.queries.ledger import Balance
from exchange.reading import cells, limits
from exchange.reading.builder import Scribe
from exchange.reading.dates import Calendar, is_only_a_time
from exchange.reading.limits import Unreadable
from exchange.reading.secret_text import SecretText
from exchange.reading.source import Source
from exchange.reading.values import Line, Reading

BINARY = (b"\x04\x00GVBE", b"\x04\x00GVBG")
DATED = ("date", "startdate", "lastmodified")
READ = {"name", "clan", "generation", "player", "status", "npc", "id", "lastmodified"}
LISTS = {
    "abilities": "skill",
    "backgrounds": "background",
    "merits": "merit",
    "flaws": "flaw",
}
LEVELS = {"", "basic", "int.", "adv."}  # a power's usual note, which its dots already say
MOST_ELEMENTS = 1_000_000


def recognises(source: Source) -> bool:
    if source.content.startswith(BINARY):
        return True
    return source.shape == "xml" and bool(re.search(r"(?i)<grapevine\b", source.text))


def _parse(text: str) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    limits.at_most(text.count("<"), MOST_ELEMENTS, _("XML tags"))
    limits.check_counts(text.count("<vampire "), text.count("<entry "))
    depth = 0
    try:
        for event, element in ElementTree.iterparse(io.StringIO(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            limits.at_most(depth, limits.DEEPEST_XML, _("levels of nesting"))
            element.tag = element.tag.lower()
    except ParseError as error:
        message = _("This XML is broken or cut short, at line %(line)d.")
        raise Unreadable(message, line=error.position[0]) from None
    except DefusedXmlException:
        raise Unreadable(_("This XML declares entities, which are never expanded.")) from None
    root: Element = element
    return root


def read(source: Source, reading: Reading) -> None:
    if source.content.startswith(BINARY):
        message = _("This is Grapevine’s binary format. Open it in Grapevine and save it as XML.")
        raise Unreadable(message)
    reading.format = _("Grapevine file")
    root = _parse(source.text)
    marks = SecretText(root.get("stcommentstart", ""), root.get("stcommentend", ""))
    secrets = [marks.take(element) for element in root]
    days = (x.attrib[name] for x in root.iter() for name in DATED if name in x.attrib)
    calendar = Calendar(days, reading.zone, reading.choices.dates)
    for number, (element, hidden) in enumerate(zip(root, secrets, strict=True), 1):
        name, record = element.get("name", ""), _("Record %(number)d") % {"number": number}
        if reading.words.slug("creature", element.tag):
            scribe = Scribe(
                reading, name or (record if hidden else ""), cells.short(name) or record
            )
            if hidden:
                scribe.arrival.secrets += hidden
                scribe.warn(_("Text that is marked [ST] goes in the storytellers’ notes only."))
            _read_character(scribe, element, calendar, marks)
        elif element.attrib or len(element) or (element.text or "").strip():
            message = _("Grapevine’s “%(kind)s” records have no sheet here, and are left out.")
            reading.warn(message, cells.short(name), kind=cells.short(element.tag))


def _read_character(
    scribe: Scribe, element: Element, calendar: Calendar, marks: SecretText
) -> None:
    scribe.identity("creature", element.tag)
    scribe.identity("clan", element.get("clan", ""))
    scribe.generation(element.get("generation", ""))
    scribe.status(element.get("status", ""))
    if element.get("npc", "").lower() != "yes":
        scribe.arrival.player = element.get("player", "")
    for name, value in element.attrib.items():
        if name not in READ:
            scribe.detail({"startdate": _("Started")}.get(name) or capfirst(name), value)
    for child in element:
        if child.tag == "traitlist":
            _read_traits(scribe, child)
        elif child.tag == "experience":
            _read_xp(scribe, child, calendar)
        elif text := " ".join([*child.attrib.values(), *child.itertext()]).strip():
            # Grapevine's notes and biographies have storytellers' secrets written into them.
            text = f"{capfirst(child.tag)}: {text}"
            if marks.has(text):
                scribe.arrival.secrets.append(cells.INVISIBLE.sub("", text))
            else:
                scribe.note(text, "storyteller_notes")
    scribe.finish()


def _read_traits(scribe: Scribe, traits: Element) -> None:
    heading = cells.tidy(traits.get("name", ""))
    dots, others = Counter[str](), []
    for trait in traits:
        name, value = cells.tidy(trait.get("name", "")), trait.get("val", "1").strip()
        note = cells.tidy(trait.get("note", ""))
        if heading.lower() == "disciplines":  # each is one power, and its value is its price
            discipline, *path = (part.strip() for part in name.split(":"))
            dots[discipline] += 1
            scribe.power(": ".join(path), discipline)
            scribe.detail(name, "" if note.lower() in LEVELS else note)
        elif heading.lower() in LISTS and re.fullmatch("[0-9]{1,3}", value):
            scribe.trait(LISTS[heading.lower()], name, int(value), note)
            scribe.detail(name, note)
        else:
            times = f" ×{value}" if value not in ("", "1") else ""
            others.append(name + times + (note and f" ({note})"))
    for discipline, count in dots.items():
        scribe.trait("discipline", discipline, count)
    if text := ", ".join(others):
        scribe.detail(heading, text)
        message = _("The %(list)s traits (%(traits)s) have no dots here, and stay as text.")
        scribe.warn(message, list=cells.short(heading), traits=cells.short(text))


def _xp(element: Element, name: str, place: str) -> int:
    try:
        return cells.amount(element.get(name) or "0")
    except ValueError as error:
        raise Unreadable(f"{place} ({name}): {error}") from None


def _read_xp(scribe: Scribe, experience: Element, calendar: Calendar) -> None:
    arrival, total, at, slips = scribe.arrival, Balance(), None, []
    for number, entry in enumerate(experience, 1):
        place = _("%(name)s, XP entry %(number)d") % {"name": scribe.place, "number": number}
        day, reason = entry.get("date", ""), cells.tidy(entry.get("reason", ""))
        if day.strip() and not is_only_a_time(day):
            at = calendar.moment(day, place)
        change, kind = _xp(entry, "change", place), entry.get("type", "0").strip()
        moves = {  # to what was earned, and to what is unspent
            "0": (change, change),
            "1": (-change, -change),
            "2": (change - total.earned, 0),
            "3": (0, -change),
            "4": (0, change),
            "5": (0, change - total.unspent),
            "6": (0, 0),
        }
        if kind not in moves:
            message = _("%(place)s: Grapevine has no entry of type “%(kind)s”.")
            raise Unreadable(message, place=place, kind=cells.short(kind))
        earned, unspent = moves[kind]
        for line in (
            Line(Kind.AWARD, earned, reason, at),
            Line(Kind.SPEND, unspent - earned, reason, at),
        ):
            if line.xp:
                total.add(line.kind, line.xp)
                arrival.lines.append(line)
        stated = [cells.amount_in(entry.get(name, "")) for name in ("earned", "unspent")]
        if None not in stated and stated != [total.earned, total.unspent]:
            slips.append(number)
        if reason and not (earned or unspent):
            scribe.detail(_("XP comments"), f"{reason} ({at:%Y-%m-%d})" if at else reason)
    if slips:
        message = _(
            "At XP entry %(number)d, the file’s running totals are not the sum of its entries."
        )
        scribe.warn(message, number=slips[0])
    if "earned" in experience.attrib and "unspent" in experience.attrib:
        arrival.earned = _xp(experience, "earned", scribe.place)
        arrival.available = _xp(experience, "unspent", scribe.place)
