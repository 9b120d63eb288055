"""Power cards, item cards, badges and invite slips, several to a page."""

from collections.abc import Iterator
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
from rulebook.rulesets.describe import dice, total
from rulebook.rulesets.rules import Rules
from rulebook.rulesets.sentences import gear
from story.queries.notices import slips_for

CARD = 62
CARD_TEXT = CARD - 11  # its width
Places = Iterator[tuple[float, float]]
LARGE = Type("serif", 22)


def _frame(pdf: PdfWriter, x: float, y: float, width: float, height: float) -> None:
    pdf.pen(BLOOD, 0.3)
    pdf.rect(x + 2.5, y + 2.5, width - 5, height - 5)
    pdf.diamond(x + width / 2, y + 2.5, 1.4)


class Card:
    """Text that runs on to further cards, each with the same head and foot."""

    def __init__(
        self, pdf: PdfWriter, places: Places, eyebrow: str, name: str, foot: str, dots: int = 0
    ) -> None:
        self.pdf = pdf
        self.places = places
        self.eyebrow = eyebrow
        self.name = name
        self.foot = foot
        self.dots = dots
        self.count = 0
        self._begin()

    def _begin(self) -> None:
        pdf = self.pdf
        x, y = next(self.places)
        _frame(pdf, x, y, CARD, CARD)
        self.count += 1
        self.x = x = x + 5.5
        room = pdf.dots(x + CARD_TEXT, y + 8, self.dots, 0) - x if self.dots else CARD_TEXT
        eyebrow = self.eyebrow
        if self.count > 1:
            eyebrow = _("%(eyebrow)s · card %(n)d") % {"eyebrow": eyebrow, "n": self.count}
        pdf.put(x, y + 7.7, eyebrow.upper(), SMALL, room - 2)
        pdf.headline(x, y + 14, self.name, Type("serif", 15, BLOOD), CARD_TEXT)
        pdf.rule(x, y + 16, CARD_TEXT)
        self.y = y + 16
        self.bottom = y + CARD - 8

    def finish(self) -> None:
        self.pdf.put(self.x, self.bottom + 3, self.foot, SMALL, CARD_TEXT, 0.5)

    def write(
        self, text: str, type: Type, gap: float = 0, label: str = "", indent: int = 0
    ) -> None:
        for line in self.pdf.wrap(text, type, CARD_TEXT - indent):
            if self.y + gap + type.leading > self.bottom:
                self.finish()
                self._begin()
            self.y += gap + type.leading
            self.pdf.put(self.x, self.y, label.upper(), SMALL, 9)
            self.pdf.put(self.x + indent, self.y, line, type, CARD_TEXT - indent)
            gap = 0
            label = ""


def cards(pdf: PdfWriter, job: Job) -> None:
    rules = job.member.rules
    places = pdf.tiles(3, 4, CARD, CARD)
    for character in job.characters:
        held = known_powers(rules, character.sheet)
        for power in sorted(held, key=lambda x: (x.discipline or "~", x.level, x.name)):
            _power_card(pdf, places, rules, character, power)


def _power_card(pdf: PdfWriter, places: Places, rules: Rules, who: Character, power: Power) -> None:
    home = " · ".join(rules.disciplines[slug].name for slug in power.disciplines)
    foot = f"{Truncator(who.name).chars(24)} · {pdf.today}"
    card = Card(pdf, places, home, power.name, foot, power.level if power.discipline else 0)
    figures = power_figures(rules, who.sheet, power)
    pool = ", ".join(filter(None, (summed(figures.pool), figures.against)))
    facts = [
        (_("Pool"), figures.pool and total(rules, figures.pool), pool),
        (_("Cost"), figures.cost, ""),
        (_("Lasts"), figures.duration, ""),
        (_("Clash"), dice(figures.clash), summed(figures.clash)),
    ]
    for label, figure, working in facts:
        if figure:
            card.write(capfirst(str(figure)), BODY, 0.3, label, indent=10)
            card.write(working, SMALL, indent=10)
    card.write(power.summary, SMALL, 1.5)
    card.write(power.notes, SMALL, 1.5)
    card.finish()


def items(pdf: PdfWriter, job: Job, everything: bool) -> None:
    """A card changes hands, so it names no holder and has no storytellers' text."""
    places = pdf.tiles(3, 4, CARD, CARD)
    for item in chosen_items(job, everything):
        card = Card(pdf, places, _("Item %d") % item.number, item.name, pdf.chronicle)
        qualities = item.figures(job.member.rules).values()
        card.write(" ".join(gear(job.member.rules, x) for x in qualities), SMALL, 1)
        card.write(item.text, BODY if len(item.text) < 150 else SMALL, 1)
        card.finish()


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
        last_day = date_format(timezone.localtime(invite.expires_at), _("j F Y"))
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
