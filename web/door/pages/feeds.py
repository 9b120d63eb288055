from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from chronicles.core.links import to
from chronicles.models import Member
from story.models import CalendarFeed
from story.queries.events import tonight
from story.services import feeds
from web.common.pages import button, done, page, show
from web.door.calendar import feed_reply, feed_url

PAST_GAMES = timedelta(days=365)


@require_safe
def feed(request: HttpRequest, key: str) -> HttpResponse:
    """A calendar fetches it with no cookie, so its key is the proof."""
    member = feeds.reader_of(key)
    games = member.chronicle.games.filter(date__gte=tonight(member) - PAST_GAMES)
    return feed_reply(request, member, games)


@page()
def subscribe(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        feeds.open_feed(member)
        return done(request, "", to(member, "subscribe"))
    own = CalendarFeed.objects.filter(member=member).first()
    url = feed_url(request, own) if own else ""
    return show(request, "door/subscribe.html", url=url, webcal="webcal:" + url.partition(":")[2])


@button()
def revoke(request: HttpRequest, member: Member) -> HttpResponse:
    feeds.revoke_feed(member)
    return done(request, _("That address no longer works."), to(member, "subscribe"))
