"""Choosing whom to print, and printing them. Pages and the API both come here."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import urlsplit
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character, Ownership
from characters.models.character import OWNED
from chronicles.models import GameDate, Member, Role
from chronicles.templatetags.seneschal import is_local
from chronicles.web.pages import public_url
from larp.files.downloads import download
from larp.paper.job import Job

MOST = 500  # characters in one file
DOCUMENTS = {
    "sheets": gettext_lazy("Character sheets"),
    "cards": gettext_lazy("Power cards"),
    "badges": gettext_lazy("Badges"),
    "sign-in": gettext_lazy("Sign-in list"),
    "slips": gettext_lazy("Invite slips"),
    "pack": gettext_lazy("Storyteller’s pack"),
}
FOR_PLAYERS = ("sheets", "cards", "badges")
WITH_CODES = ("sheets", "badges", "slips")
WHO = {
    "players": gettext_lazy("Played or listed"),
    "everyone": gettext_lazy("Everyone active"),
    "present": gettext_lazy("Checked in"),
}
PUBLIC = (
    OWNED[Ownership.PLAYED]
    | OWNED[Ownership.UNCLAIMED]
    | OWNED[Ownership.STORYTELLERS] & Q(listed=True)
)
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


def _suiting(document: str) -> Q:
    """Unless asked for, a secret character is on nothing that lies on a table."""
    imported = PUBLIC | Q(provisional=True)
    usual = {"sheets": imported, "cards": imported, "pack": Q()}
    return usual.get(document, PUBLIC)


def chosen(
    member: Member,
    document: str,
    characters: Sequence[UUID] = (),
    who: str = "",
    game: GameDate | None = None,
) -> list[Character]:
    found = Character.objects.open_to(member).select_related("player__user")
    if document == "slips" and not characters:
        # A slip gives a sheet away, so any but an unclaimed one has to be asked for by name.
        found = found.claimable().owned(Ownership.UNCLAIMED)
    if characters:
        found = found.filter(pk__in=characters)
        if found.count() < len(set(characters)):
            raise Http404
    elif who == "present":
        if not game:
            raise ValidationError({"game": _("Choose the game that they are checked in to.")})
        found = found.filter(attendance__game=game)
    elif document != "slips":
        found = found.active().filter(
            {"everyone": Q(), "players": PUBLIC}.get(who, _suiting(document))
        )
    if len(some := list(found[: MOST + 1])) > MOST:
        message = _("One file holds %d characters at most. Name some, or print those checked in.")
        raise ValidationError(message % MOST)
    return some


def print_out(
    request: HttpRequest,
    member: Member,
    document: str,
    paper: str = "",
    characters: Sequence[UUID] = (),
    who: str = "",
    game: GameDate | None = None,
) -> HttpResponse:
    from larp.paper import cutouts, lists, sheets
    from larp.paper.press import Press

    if document not in FOR_PLAYERS:
        member.require(Role.STORYTELLER)
    job = Job(
        member, chosen(member, document, characters, who, game), game, partial(public_url, request)
    )
    title = str(DOCUMENTS[document])
    if len(job.characters) == 1 and document in FOR_PLAYERS:
        title = f"{job.characters[0].name} · {title}"
    press = Press(paper or usual_paper(member), title, member.chronicle.name)
    if document in WITH_CODES:
        press.warning = address_warning(request)
    draw = {
        "sheets": sheets.draw,
        "cards": cutouts.cards,
        "badges": cutouts.badges,
        "slips": cutouts.slips,
        "sign-in": lists.sign_in,
        "pack": lists.pack,
    }
    draw[document](press, job)
    if not press.page:
        reasons = {
            "cards": _("None of those characters has a power yet."),
            "slips": _("None of those is waiting for a player. Tick who should get a slip."),
        }
        reason = reasons.get(document) or _("No character fits that choice. Tick some.")
        # Opening the books turns a roster with no Player column into just such characters.
        unasked = not (job.characters or who or document == "slips")
        if unasked and Character.objects.open_to(member).active().exists():
            hint = _("Unlisted characters with no player are left out. Choose “%(all)s” for them.")
            reason = f"{reason} {hint % {'all': WHO['everyone']}}"
        raise ValidationError(reason)
    return download(bytes(press.output()), title, "pdf")
