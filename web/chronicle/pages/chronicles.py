from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member, Role, User
from chronicles.queries.settings import introduction_of, webhook_of
from chronicles.services.chronicles import (
    change_chronicle,
    create_chronicle,
    require_founder,
    set_webhook,
    write_introduction,
)
from web.chronicle.forms.chronicles import (
    ChronicleForm,
    IntroductionForm,
    SettingsForm,
    WebhookForm,
)
from web.chronicle.forms.house_rules import HouseRulesForm
from web.common.pages import button, cleaned, done, page, posted, show, signed_in
from web.common.paging import paged


@signed_in
def start(request: HttpRequest, user: User) -> HttpResponse:
    only = list(user.memberships.present()[:2])
    return redirect(to(only[0], "home") if len(only) == 1 else "chronicles")


@signed_in
def chronicles(request: HttpRequest, user: User) -> HttpResponse:
    found = user.memberships.present().select_related("chronicle")
    return show(request, "chronicle/list.html", memberships=found.order_by("chronicle__name"))


@signed_in
def new_chronicle(request: HttpRequest, user: User) -> HttpResponse:
    require_founder(user)
    form = ChronicleForm(posted(request))
    if form.is_valid():
        with form.catching():
            return redirect(to(create_chronicle(user, **form.cleaned_data), "home"))
    return show(request, "chronicle/new.html", form=form)


@page(Role.ADMIN, edits=True)
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = SettingsForm(posted(request), initial=model_to_dict(member.chronicle))
    if form.is_valid():
        with form.catching():
            change_chronicle(member, **form.cleaned_data)
            return done(request, _("Saved."), to(member, "settings"))
    context = {"webhook": webhook_of(member.chronicle), "webhook_form": WebhookForm()}
    return show(request, "chronicle/settings.html", None, form=form, **context)


@button(Role.ADMIN)
def webhook(request: HttpRequest, member: Member) -> HttpResponse:
    set_webhook(member, **cleaned(WebhookForm(request.POST)))
    return done(request, _("Saved."), to(member, "settings"))


@page(edits=True)
def house_rules(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        member.require(Role.ADMIN)
    form = HouseRulesForm(posted(request), member.chronicle)
    if form.is_valid():
        with form.catching():
            change_chronicle(member, form.house_rules())
            message = _("Saved. What is already requested or paid keeps its price.")
            return done(request, message, to(member, "house-rules"))
    return show(request, "chronicle/house_rules.html", form=form)


@page(Role.ADMIN)
def log(request: HttpRequest, member: Member) -> HttpResponse:
    lines = member.chronicle.log.select_related("by__user", "about__user")
    return show(request, "chronicle/log.html", lines=paged(request, lines, 50))


@page(edits=True)
def introduction(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        member.require(Role.STORYTELLER)
    written = introduction_of(member.chronicle)
    form = IntroductionForm(posted(request), initial=vars(written))
    if form.is_valid():
        write_introduction(member, **form.cleaned_data)
        return done(request, _("Saved."), request.path)
    return show(request, "chronicle/introduction.html", form=form, introduction=written)
