"""Each role's first page, which answers “what needs me now?”."""

from django.http import HttpRequest, HttpResponse

from chronicles.models import Member, User
from chronicles.web.pages import page, show


def healthz(request: HttpRequest) -> HttpResponse:
    User.objects.exists()  # ready means that the database answers, and is migrated
    return HttpResponse("ok", content_type="text/plain")


@page()
def home(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, "home.html")


@page()
def more(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, "more.html")
