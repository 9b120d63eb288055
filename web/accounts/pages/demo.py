"""One-click sign-in. Only `seneschal demo` installs these."""

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from chronicles.core.links import to
from chronicles.models import Chronicle, Duty, Member, Role
from web.common.pages import show


def sign_in(request: HttpRequest) -> HttpResponse:
    names = [*Role.values, *Duty.values]
    seats = Member.objects.present().filter(user__handle__in=names).select_related("user")
    if request.method == "POST":
        asked = [x for x in seats if str(x.pk) == request.POST.get("seat")]
        member = get_object_or_404(seats, pk__in=[x.pk for x in asked])
        login(request, member.user)
        return redirect(to(member, "home"))
    by_chronicle = {
        chronicle: {str(x): x.pk for x in seats if x.chronicle_id == chronicle.pk}
        for chronicle in Chronicle.objects.order_by("created_at")
    }
    return show(request, "accounts/demo.html", chronicles=by_chronicle)


urlpatterns = [path("", sign_in), path("sign-in/", sign_in)]
