"""Character sheets. They are handed to players, so no storyteller's note is on them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.layout import Held, Layout, Rated, lay_out
from characters.queries.ledger import Balance, balances
from conflicts.queries import board
from conflicts.queries.board import Person
from exchange.queries.exports import player_of
from printing.pdf.writer import BODY, DOT, GREY, NAME, PLAIN, SMALL, TITLE, PdfWriter, Type
from printing.queries.extras import portraits_of, ties_of
from printing.queries.powers import power_figures
from printing.queries.selection import Job
from printing.queries.stamps import last_numbers, stamp
from rulebook.core.xp import number
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.describe import dice

GUTTER = 7
QR = 23
PORTRAIT = 26
MAX_BLOCK_LINES = 13  # lines; a longer list goes on in the next column


@dataclass(frozen=True)
class Item:
    """One line in a column."""

    text: str
    type: Type = BODY
    dots: int | None = None
    height: float = 4.3
    indent: float = 0


def draw(pdf: PdfWriter, job: Job) -> None:
    pdf.framed = True
    funds = balances(job.characters)
    numbers = last_numbers(job.characters)
    ties = ties_of(job.characters)
    portraits = portraits_of(job.characters)
    people = board.people(job.member, job.characters)
    for character in job.characters:
        pdf.caption = character.name
        pdf.turn()
        link = job.link("check-sheet", character.pk, stamp(character, numbers[character.pk]))
        layout = lay_out(job.member.rules, character, state=people[character.pk].state)
        _head(pdf, character, layout, funds[character.pk], link, portraits.get(character.pk))
        _sheet(pdf, people[character.pk], layout, ties[character.pk])
        if pdf.bottom - pdf.y > 26:
            pdf.heading(_("Tonight"))
            pdf.ruled()
        if len(job.characters) > 1 and pdf.page % 2:  # so that no two characters share a leaf
            pdf.turn()
            pdf.ruled()


def _sheet(pdf: PdfWriter, person: Person, layout: Layout, ties: dict[str, str]) -> None:
    rules = person.rules
    character = person.character
    _section(pdf, _("Attributes"), _rated(layout.attributes))
    _section(pdf, _("Skills"), _rated(layout.skills))
    _blood(pdf, person, layout)

    def powers(held: Iterable[Power]) -> list[Item]:
        items = []
        for power in held:
            figures = power_figures(rules, character.sheet, power, person.state)
            facts = (figures.pool and dice(figures.pool), figures.cost, figures.duration)
            items.append(Item(power.name, height=4.3, indent=2))
            items.append(Item(" · ".join(str(x) for x in facts if x), SMALL, height=2.9, indent=2))
        return items

    unpicked = Item(_("A power still to be picked"), Type("serif", 10.5, GREY), indent=2)
    blocks = [
        [Item(x.name, NAME, x.dots, 5.2), *powers(x.powers), *[unpicked] * x.unpicked]
        for x in layout.disciplines
    ]
    if layout.devotions:
        blocks.append([Item(_("Devotions"), NAME, height=5.2), *powers(layout.devotions)])
    _section(pdf, _("Disciplines"), blocks + _held(layout.arts))
    _section(pdf, _("Advantages and flaws"), _held(layout.named))
    story = {
        _("Wounds"): describe.damage(person.wounds.damage),
        _("Specialties"): " · ".join(layout.specialties),
        _("The Blood"): " · ".join(f"{label}: {text}" for label, text in layout.blood.items()),
        _("Hunting"): layout.hunting,
        **ties,
        _("Died"): character.is_dead
        and character.died_on
        and f"{date_format(character.died_on)}. {character.cause_of_death}",
        _("Signs of the Beast"): " · ".join(character.signs),
        _("Known to all"): character.public_notes,
        _("Notes"): character.notes,
    }
    rows = [(label, "; ".join(lines)) for label, lines in layout.particulars.items()]
    rows += [(label, text) for label, text in story.items() if text]
    if rows:
        pdf.heading(_("Story"), 6)
    for label, text in rows:
        pdf.row([(label, Type("sans", 7, GREY), 0.18), (text, BODY, 0.82)], 0.3)


def _head(
    pdf: PdfWriter,
    character: Character,
    layout: Layout,
    xp: Balance,
    link: str,
    portrait: bytes | None,
) -> None:
    x = pdf.left
    y = pdf.y
    width = pdf.span - QR - 8
    if portrait:
        pdf.image(portrait, x, y - 1, h=PORTRAIT)
        # it is narrower than it is high
        x = x + PORTRAIT
        width = width - PORTRAIT
    pdf.put(x, y + 2.5, pdf.chronicle.upper(), SMALL, width)
    pdf.headline(x, y + 12, character.name, TITLE, width)
    generation = layout.vitals.get("generation")
    facts = [layout.lineage, generation and "{} {}".format(*generation)]
    facts += [(who := player_of(character)) and _("played by %s") % who]
    facts += ["" if character.is_active else character.get_status_display()]
    pdf.put(x, y + 18.5, " · ".join(str(fact) for fact in facts if fact), NAME, width)
    figures = {"earned": xp.earned, "spent": xp.spent, "left": xp.unspent}
    line = _("%(earned)s XP earned · %(spent)s spent · %(left)s unspent")
    pdf.put(x, y + 24, line % {k: number(v) for k, v in figures.items()}, PLAIN, width)
    pdf.qr(pdf.left + pdf.span - QR, y - 1, QR, link)
    pdf.put(pdf.left + pdf.span - QR, y + QR + 2.6, pdf.today, SMALL, QR, 0.5)
    pdf.y = y + QR + 2.5


def _rated(groups: dict[str, Rated]) -> list[list[Item]]:
    return [
        [Item(heading.upper(), SMALL, height=3), *(Item(name, dots=dots) for name, dots in rated)]
        for heading, rated in groups.items()
    ]


def _held(groups: dict[str, list[Held]]) -> list[list[Item]]:
    return [
        [Item(heading.upper(), SMALL, height=3), *(Item(x.name, dots=x.dots) for x in held)]
        for heading, held in groups.items()
    ]


def _column(pdf: PdfWriter, index: int) -> tuple[float, float]:
    width = (pdf.span - 2 * GUTTER) / 3
    return pdf.left + index * (width + GUTTER), width


def _lines(pdf: PdfWriter, item: Item) -> list[Item]:
    """A name too long for its column runs on, and the dots end its last line."""
    dots = 0 if item.dots is None else max(item.dots, 5) * DOT + 1.5
    room = _column(pdf, 0)[1] - item.indent - dots
    if pdf.fits(item.text, item.type, room):
        return [item]
    *first, last = pdf.wrap(item.text, item.type, room)
    return [*(replace(item, text=x, dots=None) for x in first), replace(item, text=last)]


def _section(pdf: PdfWriter, heading: str, whole: list[list[Item]]) -> None:
    """Each block goes to the shortest of three columns, or over the page if none has room."""
    step = MAX_BLOCK_LINES - 1
    whole = [[line for item in block for line in _lines(pdf, item)] for block in whole]
    blocks = [
        [block[0], *block[start : start + step]]
        for block in whole
        for start in range(1, max(len(block), 2), step)
    ]
    heights = [sum(item.height for item in block) + 1 for block in blocks]
    if not blocks:
        return
    pdf.heading(heading, max(heights[:3]))
    feet = [pdf.y] * 3
    for block, height in zip(blocks, heights, strict=True):
        if min(feet) + height > pdf.bottom:
            pdf.turn()
            feet = [pdf.y] * 3
        index = feet.index(min(feet))
        (x, width) = _column(pdf, index)
        y = feet[index]
        for item in block:
            _item(pdf, x + item.indent, y := y + item.height, width - item.indent, item)
        feet[index] += height
    pdf.y = max(feet)


def _item(pdf: PdfWriter, x: float, y: float, width: float, item: Item, out_of: int = 5) -> None:
    if item.dots is None:
        pdf.put(x, y, item.text, item.type, width)
        return
    room = pdf.dots(x + width, y, item.dots, out_of) - x - 1.5
    length = pdf.put(x, y, item.text, item.type, room)
    if room - length > 2:
        pdf.rule(x + length + 1, y, room - length - 1)


def _blood(pdf: PdfWriter, person: Person, layout: Layout) -> None:
    """Boxes are left empty, to be marked in pencil."""
    pdf.heading(_("Blood and Willpower"))
    top = pdf.y + 4.3
    vitals = [rated for trait, rated in layout.vitals.items() if trait != "generation"]
    for index, (name, dots) in enumerate(vitals):
        x, width = _column(pdf, 0)
        _item(pdf, x, top + index * 5, width, Item(name, dots=dots), 10)
    feet = [top, top]
    for index, (tracker, level) in enumerate(person.levels.items()):
        side = index // 2
        (x, width) = _column(pdf, 1 + side)
        y = feet[side]
        pdf.put(x, y, tracker.name, BODY, 16)
        feet[side] += max(pdf.boxes(x + 17, y - 2.7, tracker.maximum, width - 16), 4) + 1
        if level != tracker.at_rest:
            pdf.put(x, feet[side] - 2, _("now %d") % level, SMALL, 16)
            feet[side] += 2
    pdf.y = max(*feet, top + 10) - 4
