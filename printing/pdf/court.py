"""The who's who. It is passed from hand to hand, so no secret group is in it."""

from django.utils.translation import gettext as _

from printing.pdf.lists import title_page
from printing.pdf.writer import BLOOD, BODY, SMALL, PdfWriter, Type
from printing.queries.extras import portraits_of
from printing.queries.selection import Job
from story.queries.court import Courtier, courtiers

HEIGHT = 33
PORTRAIT = 22


def draw(pdf: PdfWriter, job: Job) -> None:
    if not job.characters:
        return
    title_page(pdf, job)
    portraits = portraits_of(job.characters)
    cast = courtiers(job.member, job.characters, False)
    for heading, in_office in ((_("In office"), True), (_("At court"), False)):
        if part := [x for x in cast if bool(x.offices) == in_office]:
            pdf.heading(heading, HEIGHT)
        for start in range(0, len(part), 2):
            pdf.need(HEIGHT)
            for column, who in enumerate(part[start : start + 2]):
                _entry(pdf, pdf.left + column * pdf.span / 2, pdf.y + 3, who, portraits.get(who.id))
            pdf.y += HEIGHT


def _entry(pdf: PdfWriter, x: float, y: float, who: Courtier, portrait: bytes | None) -> None:
    if portrait:
        pdf.image(portrait, x, y, w=PORTRAIT)
    pdf.pen(BLOOD, 0.3)
    pdf.rect(x, y, PORTRAIT, PORTRAIT * 1.25)
    x = x + PORTRAIT + 3
    width = pdf.span / 2 - PORTRAIT - 7
    room = pdf.dots(x + width, y + 2.6, who.court_status) - x
    pdf.put(x, y + 2.3, " · ".join(who.styles).upper(), Type("sans", 6.5, BLOOD), room - 1)
    pdf.headline(x, y + 8, who.name, Type("serif", 14), width)
    y = pdf.block(x, y + 9, who.ties, SMALL, width, 2)
    pdf.block(x, y + 0.5, who.public_notes, BODY, width, 3)
