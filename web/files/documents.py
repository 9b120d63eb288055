"""Which documents there are, and printing one. Pages and the API both come here."""

from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import urlsplit
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from chronicles.models import GameDate, Member, Role
from printing.queries.selection import WHO, Job, chosen
from story.models import Group
from web.common.pages import public_url
from web.common.tags import is_local
from web.files.downloads import download

DOCUMENTS = {
    "sheets": gettext_lazy("Character sheets"),
    "cards": gettext_lazy("Power cards"),
    "items": gettext_lazy("Item cards"),
    "badges": gettext_lazy("Badges"),
    "court": gettext_lazy("Who’s who"),
    "sign-in": gettext_lazy("Sign-in list"),
    "slips": gettext_lazy("Invite slips"),
    "rumours": gettext_lazy("Rumour slips"),
    "pack": gettext_lazy("Storyteller’s pack"),
}
FOR_PLAYERS = ("sheets", "cards", "items", "badges", "court")
WITH_CODES = ("sheets", "badges", "slips")
PAPERS = {"a4": "A4", "letter": gettext_lazy("Letter")}


def usual_paper(member: Member) -> str:
    north_american = ("America/", "US/", "Canada/", "Pacific/Honolulu")
    return "letter" if member.chronicle.time_zone.startswith(north_american) else "a4"


def address_warning(request: HttpRequest) -> str:
    if not is_local(url := public_url(request, "/")):
        return ""
    message = _(
        "QR codes printed from %s work only on this computer. Use the address that phones use."
    )
    return message % urlsplit(url).hostname


def print_out(
    request: HttpRequest,
    member: Member,
    document: str,
    paper: str = "",
    characters: Sequence[UUID] = (),
    who: str = "",
    game: GameDate | None = None,
    group: Group | None = None,
) -> HttpResponse:
    from printing.pdf import court, cutouts, lists, sheets
    from printing.pdf.writer import PdfWriter

    if document not in FOR_PLAYERS:
        member.require(Role.STORYTELLER)
    job = Job(
        member,
        chosen(member, document, characters, who, game, group),
        game,
        partial(public_url, request),
    )
    title = str(DOCUMENTS[document])
    if len(job.characters) == 1 and document in FOR_PLAYERS and document != "court":
        title = f"{job.characters[0].name} · {title}"
    pdf = PdfWriter(paper or usual_paper(member), title, member.chronicle.name)
    if document in WITH_CODES:
        pdf.warning = address_warning(request)
    draw: dict[str, Callable[[PdfWriter, Job], None]] = {
        "sheets": sheets.draw,
        "cards": cutouts.cards,
        "items": partial(cutouts.items, everything=not (characters or who or group)),
        "badges": cutouts.badges,
        "court": court.draw,
        "slips": cutouts.slips,
        "rumours": cutouts.rumours,
        "sign-in": lists.sign_in,
        "pack": lists.pack,
    }
    draw[document](pdf, job)
    if not pdf.page:
        reasons = {
            "cards": _("None of those characters has a power yet."),
            "rumours": _("None of those has been sent a rumour since the last game."),
            "items": _("There is no such item yet."),
            "slips": _("None of those is waiting for a player. Tick who should get a slip."),
        }
        reason = reasons.get(document) or _("No character fits that choice. Tick some.")
        # Opening the books turns a roster with no Player column into just such characters.
        unasked = not (job.characters or who or group or document in ("slips", "items", "court"))
        if unasked and Character.objects.open_to(member).active().exists():
            hint = _("Hidden characters with no player are left out. Choose “%(all)s” for them.")
            reason = f"{reason} {hint % {'all': WHO['everyone']}}"
        raise ValidationError(reason)
    return download(bytes(pdf.output()), title, "pdf")
