"""Power cards, item cards, badges and invite slips, several to a page."""

from itertools import groupby

from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext as _

from characters.models import Character
from exchange.queries.exports import player_of
from printing.pdf.writer import BLOOD, BODY, HEADING, NAME, PLAIN, SMALL, PdfWriter, Type
from printing.queries.extras import portraits_of
from printing.queries.powers import power_figures, summed
from printing.queries.selection import Job, chosen_items, open_invites
from rulebook.character.sheet import known_powers
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.describe import dice, gear, total
from rulebook.rulesets.rules import Rules
from story.queries.notices import slips_for

CARD = 62
LARGE = Type("serif", 22)


def _frame(pdf: PdfWriter, x: float, y: float, width: float, height: float) -> None:
    pdf.pen(BLOOD, 0.3)
    pdf.rect(x + 2.5, y + 2.5, width - 5, height - 5)
    pdf.diamond(x + width / 2, y + 2.5, 1.4)


def cards(pdf: PdfWriter, job: Job) -> None:
    rules, places = job.member.rules, pdf.tiles(3, 4, CARD, CARD)
    for character in job.characters:
        held = known_powers(rules, character.sheet)
        for power in sorted(held, key=lambda x: (x.discipline or "~", x.level, x.name)):
            _card(pdf, *next(places), rules, character, power)


def _card(pdf: PdfWriter, x: float, y: float, rules: Rules, who: Character, power: Power) -> None:
    _frame(pdf, x, y, CARD, CARD)
    figures, foot = power_figures(rules, who.sheet, power), y + CARD - 5
    x, width = x + 5.5, CARD - 11
    home = " · ".join(rules.disciplines[slug].name for slug in power.disciplines)
    room = pdf.dots(x + width, y + 8, power.level, 0) - x if power.discipline else width
    pdf.put(x, y + 7.7, home.upper(), SMALL, room - 2)
    pdf.headline(x, y + 14, power.name, Type("serif", 15, BLOOD), width)
    pdf.rule(x, y := y + 16, width)
    pool = ", ".join(filter(None, (summed(figures.pool), figures.against)))
    facts = [
        (_("Pool"), figures.pool and total(rules, figures.pool), pool),
        (_("Cost"), figures.cost, ""),
        (_("Lasts"), figures.duration, ""),
        (_("Clash"), dice(figures.clash), summed(figures.clash)),
    ]
    for label, figure, working in facts:
        if figure:
            pdf.put(x, y + 4.7, label.upper(), SMALL, 9)
            y = pdf.block(x + 10, y + 0.3, capfirst(str(figure)), BODY, width - 10, 3)
            y = pdf.block(x + 10, y, working, SMALL, width - 10, 3)
    if (room_for := int((foot - y - 5) / SMALL.leading)) > 0:
        pdf.block(x, y + 1.5, power.notes, SMALL, width, room_for)
    pdf.put(x, foot, f"{Truncator(who.name).chars(24)} · {pdf.today}", SMALL, width, 0.5)


def items(pdf: PdfWriter, job: Job, everything: bool) -> None:
    """A card changes hands, so it names no holder and has no storytellers' text."""
    rules, width = job.member.rules, CARD - 11
    for item, (x, y) in zip(
        chosen_items(job, everything), pdf.tiles(3, 4, CARD, CARD), strict=False
    ):
        _frame(pdf, x, y, CARD, CARD)
        x, foot = x + 5.5, y + CARD - 5
        pdf.put(x, y + 7.7, _("ITEM %d") % item.number, SMALL, width)
        pdf.headline(x, y + 14, item.name, Type("serif", 15, BLOOD), width)
        pdf.rule(x, y := y + 16, width)
        y = pdf.block(x, y + 1, "; ".join(map(gear, item.figures(rules).values())), SMALL, width, 5)
        face = BODY if len(item.text) < 150 else SMALL
        pdf.block(x, y + 1, item.text, face, width, int((foot - y - 4) / face.leading))
        pdf.put(x, foot, pdf.chronicle, SMALL, width, 0.5)


def badges(pdf: PdfWriter, job: Job) -> None:
    """Worn in the open, so they say nothing of clan or creature."""
    portraits = portraits_of(job.characters)
    for character, (x, y) in zip(job.characters, pdf.tiles(2, 4, 90, 60), strict=False):
        _frame(pdf, x, y, 90, 60)
        pdf.put(x + 7, y + 10, pdf.chronicle.upper(), SMALL, 76)
        lines = pdf.wrap(character.name, LARGE, 47)
        if len(lines) > 3 or " ".join(lines) != pdf.printable(character.name, LARGE):
            pdf.block(x + 7, y + 16, character.name, NAME, 47, 6)
        else:
            pdf.block(x + 7, y + 28 - 4.6 * len(lines), character.name, LARGE, 47, 3)
        player = character.player.address if character.player and player_of(character) else ""
        pdf.put(x + 7, y + 53, player, PLAIN, 50)
        link = job.link("badge", character.pk)
        if portrait := portraits.get(character.pk):
            pdf.image(portrait, x + 62, y + 12, h=20)
            pdf.qr(x + 59, y + 33, 22, link)
        else:
            pdf.qr(x + 57, y + 17, 26, link)


def slips(pdf: PdfWriter, job: Job) -> None:
    invites = open_invites(job.member, job.characters)
    unclaimed = [character for character in job.characters if character.pk in invites]
    for character, (x, y) in zip(unclaimed, pdf.tiles(1, 5, 180, 49), strict=False):
        invite = invites[character.pk]
        link = job.public(reverse("join", args=[invite.code]))
        _frame(pdf, x, y, 180, 49)
        heading = " · ".join(
            filter(None, (Truncator(pdf.chronicle).chars(40), player_of(character)))
        )
        pdf.put(x + 8, y + 10, heading.upper(), SMALL, 125)
        pdf.headline(x + 8, y + 20, character.name, LARGE, 125)
        advice = _(
            "Scan the code to claim this character. It works once, for whoever scans it first, "
            "until %s."
        )
        last_day = date_format(timezone.localtime(invite.expires_at), "j F Y")
        pdf.block(x + 8, y + 23, advice % last_day, BODY, 125, 2)
        pdf.block(x + 8, y + 35, link, PLAIN, 125, 3)
        pdf.qr(x + 140, y + 8.5, 32, link)


def rumours(pdf: PdfWriter, job: Job) -> None:
    """A strip for each character, as long as her rumours need, with no truth or source."""
    for character, heard in groupby(slips_for(job.member, job.characters), lambda x: x.character):
        texts = [x.notice.text for x in heard]
        lines = sum(len(pdf.wrap(text, NAME, pdf.span - 3)) for text in texts)
        if not pdf.page:
            pdf.turn()
        pdf.need(min(20 + lines * NAME.leading + 3 * len(texts), pdf.h / 2))
        pdf.y += 3
        pdf.row([(_("%(name)s has heard") % {"name": character}, HEADING, 1)], 2)
        for text in texts:
            pdf.row([(text, NAME, 1)], 3)
        pdf.y += 4
        pdf.rule(0, pdf.y, pdf.w)
