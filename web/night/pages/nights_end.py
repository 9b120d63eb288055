"""End the night is one form, so that its ticks go along with a Remorse test or a tally."""

from collections.abc import Iterable
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member, Role
from conflicts.queries.nights_end import NightsEnd
from conflicts.services.night import end_night
from story.models import PhoneRecord
from story.queries.phones import reported, unreported
from web.common.pages import done, page, show
from web.night.forms.clash import ids

MAX_TICKED = 400  # of each kind that starts ticked, to keep the form within the limit on fields
TICKS = "nights-end-ticks"


def keep_ticks(request: HttpRequest) -> None:
    """For a button of that form which leads back to it."""
    if "offered" in request.POST:
        ticks = {name: request.POST.getlist(name) for name in ("keep", "wounds")}
        request.session[TICKS] = ticks | {"offered": request.POST["offered"].split()}


def _ticked(ticks: dict[str, list[str]], by_default: Iterable[UUID]) -> set[UUID]:
    """What has come up since the ticks were made has its default."""
    unseen = set(by_default) - set(ids(ticks.get("offered", [])))
    return unseen | set(ids(ticks.get("keep", [])))


def _end(request: HttpRequest, member: Member) -> HttpResponse:
    keep_ticks(request)  # in case the page has gone stale
    kept = set(ids(request.POST.getlist("keep")))
    end_night(
        member,
        drop=set(ids(request.POST.get("offered", "").split())) - kept,
        keep=kept,
        keep_wounds=set(ids(request.POST.getlist("wounds"))),
        shown=request.POST.get("shown"),
    )
    request.session.pop(TICKS, None)
    return done(
        request, _("The night is over. Next, open a downtime period."), to(member, "tonight")
    )


@page(Role.STORYTELLER)
def end(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        return _end(request, member)
    night = NightsEnd(member)
    ticks = request.session.pop(TICKS, {})
    effects = night.effects[:MAX_TICKED]
    lasting = night.lasting[:MAX_TICKED]
    expected = [visitor for visitor, is_expected in night.visitors.items() if is_expected]
    offered = [*effects, *night.fleeting, *lasting, *night.visitors]
    return show(
        request,
        "night/end_night.html",
        night=night,
        phones=unreported(member),
        heard_phones=reported(member),
        held_records=PhoneRecord.objects.waiting_for(member).count(),
        lines=list(night.lines()),
        effects=effects,
        lasting=lasting,
        conditions=[*night.fleeting, *lasting],
        offered=" ".join(str(x.pk) for x in offered),
        kept=_ticked(ticks, (x.pk for x in (*effects, *lasting, *expected))),
        kept_wounds=set(ids(ticks.get("wounds", []))),
    )
