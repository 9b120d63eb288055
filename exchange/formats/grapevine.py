"""Grapevine 3's exchange (.gex) and game (.gv3) files, where they were saved as XML."""

import io
import re
from collections import Counter
from xml.etree.ElementTree import Element, ParseError

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from characters.models import Kind
from characters.models.journal import StockReason
from characters.queries.ledger import Balance
from exchange.reading import cells, limits
from exchange.reading.builder import SheetBuilder
from exchange.reading.dates import DAY_FIRST, Calendar, is_only_a_time
from exchange.reading.limits import Unreadable
from exchange.reading.secret_text import take_secrets
from exchange.reading.source import Source
from exchange.reading.total_rows import total_is_right
from exchange.reading.totals import Slip
from exchange.reading.values import MAX_BOON_REASON, ImportedBoon, Line, Reading, brought_forward
from rulebook.core.secret_text import INVISIBLE, SecretText
from rulebook.story.boons import MAX_STATUS, MAX_TITLE
from story.models import Boon

BINARY = (b"\x04\x00GVBE", b"\x04\x00GVBG")
OPENING = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*(<\?[^<>]*>\s*)?<grapevine\b")
CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n\r")
SECOND_AURA = re.compile(r'(\saura="[^"<]*"\s+)aura=')
MAX_PATH = 5  # traits, in Laws of the Night Revised
DATED = ("date", "startdate", "lastmodified")
READ = {"name", "clan", "generation", "player", "status", "npc", "id", "lastmodified"}
LISTS = {"abilities": "skill", "backgrounds": "background", "merits": "merit", "flaws": "flaw"}
LEVELS = {"", "basic", "int.", "adv."}  # a power's usual note, which its dots already say
MAX_ELEMENTS = 1_000_000
MAX_BOONS = 20_000


def recognises(source: Source) -> bool:
    if source.content.startswith(BINARY) or OPENING.match(source.content):
        return True
    return source.shape == "xml" and bool(re.search(r"(?i)<grapevine\b", source.text))


def _as_xml(source: Source) -> str:
    """Grapevine leaves control characters as they are, and calls the aura's bonus `aura` too."""
    if OPENING.match(source.content):  # in bytes, since many of them make a file look like no text
        source = Source(source.content.translate(None, CONTROLS))
    return SECOND_AURA.sub(r"\1aurabonus=", INVISIBLE.sub("", source.text))


def _parse(text: str) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    limits.at_most(text.count("<"), MAX_ELEMENTS, _("XML tags"))
    limits.check_counts(text.count("<vampire "), text.count("<entry "))
    limits.at_most(text.count("<boon "), MAX_BOONS, _("boons"))
    depth = 0
    try:
        for event, element in ElementTree.iterparse(io.StringIO(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            limits.at_most(depth, limits.MAX_XML_DEPTH, _("levels of nesting"))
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
    root = _parse(_as_xml(source))
    marks = SecretText(root.get("stcommentstart", ""), root.get("stcommentend", ""))
    secrets = [take_secrets(marks, element) for element in root]
    days = (x.attrib[name] for x in root.iter() for name in DATED if name in x.attrib)
    calendar = Calendar(days, reading.zone, reading.choices.dates)
    if reading.visiting:
        calendar.order = calendar.order or DAY_FIRST
    for number, (element, hidden) in enumerate(zip(root, secrets, strict=True), 1):
        name = element.get("name", "")
        record = _("Record %(number)d") % {"number": number}
        if reading.words.slug("creature", element.tag):
            builder = SheetBuilder(
                reading, name or (record if hidden else ""), cells.short(name) or record
            )
            builder.keep_secrets(hidden)
            _read_character(builder, element, calendar, marks)
        elif element.attrib or len(element) or (element.text or "").strip():
            message = _("Grapevine’s “%(kind)s” records have no sheet here, and are left out.")
            reading.warn(message, cells.short(name), kind=cells.short(element.tag))


def _read_character(
    builder: SheetBuilder, element: Element, calendar: Calendar, marks: SecretText
) -> None:
    builder.identity("creature", element.tag)
    builder.identity("clan", element.get("clan", ""))
    builder.generation(element.get("generation", ""))
    builder.status(element.get("status", ""))
    if element.get("npc", "").lower() != "yes":
        builder.incoming.player = element.get("player", "")
    builder.incoming.titles = list(filter(None, [cells.tidy(element.get("title", ""))[:MAX_TITLE]]))
    _read_path(builder, element)
    labels = {
        "startdate": "Started",
        "aurabonus": "Aura bonus",
        "pathtraits": "Path traits",
    }
    for name, value in element.attrib.items():
        if name not in READ:
            builder.detail(labels.get(name) or capfirst(name), value)
    for child in element:
        if child.tag == "traitlist":
            _read_traits(builder, child)
        elif child.tag == "boon" and not builder.reading.own:
            _read_boon(builder, child, calendar, marks)
        elif child.tag == "experience":
            _read_xp(builder, child, calendar)
        elif text := " ".join([*child.attrib.values(), *child.itertext()]).strip():
            # Grapevine's notes and biographies have storytellers' secrets written into them.
            text = f"{capfirst(child.tag)}: {text}"
            if marks.has(text):
                builder.incoming.secrets.append(INVISIBLE.sub("", text))
            else:
                builder.note(text, "storyteller_notes")
    builder.finish()


def _read_path(builder: SheetBuilder, element: Element) -> None:
    """Clubs keep Humanity out of 5, as the old rules do, or out of 10."""
    path = cells.tidy(element.get("path", ""))
    traits = element.get("pathtraits", "").strip()
    if not re.fullmatch("[0-9]{1,2}", traits) or not int(traits):
        return
    if path and "humanity" not in path.lower():
        message = _("The path “%(name)s” stays as text, and Humanity starts as on a new sheet.")
        builder.warn(message, name=cells.short(path))
        return
    humanity = int(traits)
    if humanity <= MAX_PATH:
        answer = builder.reading.ask(
            "humanity",
            _("%(name)s has %(traits)d Humanity traits, and Humanity here runs to 10."),
            {"same": _("Keep the numbers"), "doubled": _("They are out of 5: double them")},
            name=builder.incoming.name,
            traits=humanity,
        )
        humanity *= 2 if answer == "doubled" else 1
    builder.rate("humanity", humanity)


def _read_traits(builder: SheetBuilder, traits: Element) -> None:
    heading = cells.tidy(traits.get("name", ""))
    dots = Counter[str]()
    others = []
    for trait in traits:
        name = cells.tidy(trait.get("name", ""))
        value = trait.get("val", "1").strip()
        note = cells.tidy(trait.get("note", ""))
        if heading.lower() == "disciplines":  # each is one power, and its value is its price
            discipline, *path = (part.strip() for part in name.split(":"))
            dots[discipline] += 1
            builder.power(": ".join(path), discipline)
            builder.detail(name, "" if note.lower() in LEVELS else note)
        elif heading.lower() in LISTS and re.fullmatch("[0-9]{1,3}", value):
            builder.feature(LISTS[heading.lower()], name, int(value), note)
            builder.detail(name, note)
        else:
            times = f" ×{value}" if value not in ("", "1") else ""
            others.append(name + times + (note and f" ({note})"))
    for discipline, count in dots.items():
        builder.trait("discipline", discipline, count)
    if (text := ", ".join(others)) and heading.lower() == "status":
        builder.detail(heading, text)
        _count_status(builder, traits)
    elif text:
        builder.detail(heading, text)
        message = _("The %(list)s traits (%(traits)s) have no dots here, and stay as text.")
        builder.warn(message, list=cells.short(heading), traits=cells.short(text))


def _count_status(builder: SheetBuilder, traits: Element) -> None:
    values = (trait.get("val", "").strip() for trait in traits)
    count = sum(int(x) if re.fullmatch("[0-9]{1,3}", x) else 1 for x in values)
    builder.incoming.court_status = min(count, MAX_STATUS)
    builder.warn(_("Status is the number of Status traits, up to 5. Their names stay as text."))


def _read_boon(builder: SheetBuilder, boon: Element, calendar: Calendar, marks: SecretText) -> None:
    """`owed` means that this vampire is the debtor, as Grapevine's Harpy ledger reads it."""
    kind, partner, day = (cells.tidy(boon.get(x, "")) for x in ("type", "partner", "date"))
    owes = boon.get("owed", "").lower() in ("yes", "true")
    text = " ".join(boon.itertext()).strip()
    level = kind.lower().removesuffix(" boon")
    at = None
    reason = cells.tidy(marks.public(text))
    try:
        at = calendar.moment(day, builder.place) if day else None
    except Unreadable as error:
        if "dates" in error.error_dict:
            raise
        message = _("A boon’s date, “%(text)s”, is none that can be read, so it is dated today.")
        builder.warn(message, text=cells.short(day))
    way = "owed to" if owes else "due from"
    whole = cells.tidy(f"Boon: {kind}, {way} {partner}, {day}. {text}")
    if marks.has(text) or reason[MAX_BOON_REASON:]:
        builder.incoming.secrets.append(whole)
    level = level if level in Boon.Level.values else ""
    read = ImportedBoon(partner, owes, level, reason[:MAX_BOON_REASON], day, at, whole)
    builder.incoming.boons.append(read)


def _xp(element: Element, name: str, place: str) -> int:
    try:
        return cells.amount(element.get(name) or "0")
    except ValueError as error:
        raise Unreadable(f"{place} ({name}): {error}") from None


def _corrections(reading: Reading, entry: Element, total: Balance, place: str) -> list[Line]:
    """Each entry states the totals after it."""
    earned, unspent = (cells.amount_in(entry.get(name, "")) for name in ("earned", "unspent"))
    if earned is None or unspent is None or (earned, unspent) == (total.earned, total.unspent):
        return []
    if earned != total.earned:
        slip = Slip(0, earned, total.earned)
    else:
        slip = Slip(0, unspent, total.unspent)
    if reading.visiting or not total_is_right(reading, "slips", place, slip):
        return []
    missing = brought_forward(earned - total.earned, unspent - total.unspent)
    return [Line(x.kind, x.xp, StockReason.CORRECTION.value) for x in missing]


def _read_xp(builder: SheetBuilder, experience: Element, calendar: Calendar) -> None:
    incoming = builder.incoming
    total = Balance()
    at = None
    for number, entry in enumerate(experience, 1):
        place = _("%(name)s, XP entry %(number)d") % {"name": builder.place, "number": number}
        day = entry.get("date", "")
        reason = cells.tidy(entry.get("reason", ""))
        if day.strip() and not is_only_a_time(day):
            at = calendar.moment(day, place)
        change = _xp(entry, "change", place)
        kind = entry.get("type", "0").strip()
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
                incoming.lines.append(line)
        for line in _corrections(builder.reading, entry, total, place):
            total.add(line.kind, line.xp)
            incoming.lines.append(line._replace(at=at))
        if reason and not (earned or unspent):
            builder.detail("XP comments", f"{reason} ({at:%Y-%m-%d})" if at else reason)
    if "earned" in experience.attrib and "unspent" in experience.attrib:
        incoming.earned = _xp(experience, "earned", builder.place)
        incoming.available = _xp(experience, "unspent", builder.place)
