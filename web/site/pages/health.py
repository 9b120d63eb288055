from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from chronicles.models import User
from hosting import health, operators
from web.common.pages import done, posted, show
from web.site.forms.site import HandOverForm
from web.site.pages.common import operators_page


@operators_page
def overview(request: HttpRequest, user: User) -> HttpResponse:
    return show(request, "site/health.html", findings=health.findings(user))


@operators_page
def hand_over(request: HttpRequest, user: User) -> HttpResponse:
    form = HandOverForm(posted(request))
    if form.is_valid():
        with form.catching():
            successor = operators.hand_over(user, **form.cleaned_data)
            return done(request, _("%s runs the site now.") % successor, reverse("account"))
    return show(request, "site/hand_over.html", form=form)
