"""One request, and the buttons that decide requests and drinks."""

from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member
from conflicts.services.drinks import confirm_drink
from disciplines.models import Drink, Request
from disciplines.queries.budget import before_deadline
from disciplines.queries.evidence import cases
from disciplines.services import drinks, learning, lessons
from web.common.forms import ReasonForm
from web.common.pages import back, button, cleaned, done, page, show
from web.learning.forms.learning import DrinkAnswerForm


@page()
def detail(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Request.objects.visible_to(member), pk=id)
    return show(
        request,
        "learning/request.html",
        case=cases(member, [found])[0],
        is_open=found.character.is_open_to(member),
        in_time=Request.objects.filter(before_deadline()).contains(found),
    )


@page()
def evidence(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Request.objects.visible_to(member), entry=id)
    return redirect(to(member, "request", found.id))


@button()
def decide(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Request.objects.known_to(member), pk=id)
    data = cleaned(ReasonForm(request.POST))
    match request.POST.get("do"):
        case "approve":
            learning.approve_learning(member, found, data["override"], request.POST.get("shown"))
            message = _("Approved: %(what)s.") % {"what": found.label(member.rules)}
        case "reject":
            learning.reject_learning(member, found, **data)
            message = _("Rejected, with any request that depended on it.")
        case "withdraw":
            learning.withdraw_learning(member, found)
            message = _("Withdrawn, with any request that depended on it.")
        case "undo":
            learning.undo_learning(member, found, **data)
            message = _("Undone, and refunded at the price paid.")
        case "consent":
            lessons.consent_to_teach(member, found, data["override"])
            message = _("The lesson is agreed.")
        case "decline":
            lessons.decline_to_teach(member, found)
            message = _("The lesson is declined.")
        case "withdraw-consent":
            lessons.withdraw_consent(member, found)
            message = _("The lesson is off, and its action is free again.")
        case _unknown:
            raise BadRequest
    return done(request, message, back(request, member))


@button()
def decide_drink(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Drink.objects.visible_to(member), pk=id)
    data = cleaned(DrinkAnswerForm(request.POST))
    shown = request.POST.get("shown")
    match request.POST.get("do"):
        case "confirm":
            found = confirm_drink(member, found, shown=shown, **data)
        case "decline":
            found = drinks.decline_drink(member, found)
        case "withdraw":
            found = drinks.withdraw_drink(member, found, shown)
        case _unknown:
            raise BadRequest
    return done(request, f"{found.get_status_display()}.", back(request, member))
