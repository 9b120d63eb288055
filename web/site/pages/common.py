"""What the site's pages share.

Their forms carry no `{% once %}`. Its receipt would hold the database's write lock while a backup
is made or a mail server is waited for, and each of them is safe to repeat.
"""

from functools import wraps
from typing import Any

from csp.middleware import CSPMiddleware
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from chronicles.models import User
from chronicles.services.accounts import require_operator
from web.common.middleware import PRIVATE, Handler
from web.common.pages import View, show, signed_in

RUN_PATH = "site/run/"


def operators_page(view: View) -> View:
    """Shown in the time zone of her first chronicle, since the site has none of its own."""

    @signed_in
    @wraps(view)
    def checked(request: HttpRequest, user: User, **path: Any) -> HttpResponse:
        require_operator(user)
        member = user.memberships.present().order_by("created_at").first()
        with timezone.override(member.chronicle.zone if member else None):
            return view(request, user, **path)

    return checked


def restarting(request: HttpRequest, doing: str, then: str) -> HttpResponse:
    """A page that waits for the server to be back, and goes on to `then`."""
    return show(request, "site/restarting.html", 200, doing=doing, then=then, run=settings.RUN)


def run(request: HttpRequest) -> HttpResponse:
    """Says which run of which server this is, and nothing else."""
    return HttpResponse(settings.RUN, "text/plain", headers={"Cache-Control": PRIVATE})


def run_at_any_address(handler: Handler) -> Handler:
    """Ahead of the check on Host, since a new public address is tested before it is allowed."""
    answer: Any = CSPMiddleware(run)

    def middleware(request: HttpRequest) -> HttpResponse:
        return answer(request) if request.path_info == f"/{RUN_PATH}" else handler(request)

    return middleware
