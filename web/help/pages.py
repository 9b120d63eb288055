from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from chronicles.models import Member
from web.common.pages import page, show
from web.help import manual


@require_safe
def site_manual(request: HttpRequest, name: str = "") -> HttpResponse:
    """A chapter, or with no name the contents."""
    if not name:
        return show(
            request,
            "help/contents.html",
            chapters=[manual.chapter(x) for x in manual.FOR_EVERYBODY],
        )
    if name not in manual.NAMES:
        raise Http404
    return show(request, "help/chapter.html", chapter=manual.chapter(name))


@page()
def chronicle_manual(request: HttpRequest, member: Member, name: str = "") -> HttpResponse:
    """The same, under the chronicle's own tabs: an installed app has no Back button."""
    return site_manual(request, name)
