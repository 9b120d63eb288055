"""Errors as people and programs get them."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import (
    NON_FIELD_ERRORS,
    PermissionDenied,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
    ValidationError,
)
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.defaultfilters import filesizeformat
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from chronicles.core.errors import Conflict, Refused, Throttled
from web.common import ACCOUNT_ID


def error(request: HttpRequest, status: int, heading: str, advice: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": f"{heading}. {advice}"}, status=status)
    # No request context: this page must render even when the database is what failed.
    context = {"heading": heading, "advice": advice, "theme": request.COOKIES.get("theme")}
    if status == 404:  # she may have been removed, and the page renews her offline copy
        context["account"] = request.META.get(ACCOUNT_ID)
    response = HttpResponse(render_to_string("error.html", context), status=status)
    if status in (403, 404) and "HX-Request" in request.headers and "seen" in request.GET:
        response["HX-Redirect"] = reverse("start")  # or the poll's panel would stay on her screen
        messages.info(request, _("What you had open has ended, or is no longer yours to see."))
    return response


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return too_large(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return error(request, 400, _("That did not work"), _("Go back, reload and try again."))


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    advice = str(exception or "") or _("Your account is not allowed to do this.")
    return error(request, 403, _("Not for you"), advice)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error(
        request, 403, _("That page was open too long"), _("Go back, reload and try again.")
    )


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return error(request, 404, _("Nothing here"), _("It does not exist, or is not yours to see."))


def wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    advice = _("This address belongs to a button. Go back to its page and press it there.")
    response = error(request, 405, _("Not a page"), advice)
    response["Allow"] = allowed
    return response


def too_large(request: HttpRequest, most: int) -> HttpResponse:
    advice = _("The limit is %(size)s.") % {"size": filesizeformat(most)}
    return error(request, 413, _("That is too large"), advice)


def too_many(request: HttpRequest, throttled: Throttled) -> HttpResponse:
    response = error(request, 429, _("Not so fast"), str(throttled))
    response["Retry-After"] = throttled.seconds
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    return error(request, 500, _("Something broke"), _("Try again in a moment."))


def api_error(exception: Exception, context: dict[str, Any]) -> Response | None:
    match exception:
        case Refused():
            refusals = [{"code": x.code, "message": x.message} for x in exception.refusals]
            return Response({"refusals": refusals}, 422)
        case Conflict():
            return Response({"detail": str(exception)}, 409)
        case Throttled():
            exception = exceptions.Throttled(exception.seconds)
        case Http404():
            exception = exceptions.NotFound()  # one wording, whether absent or hidden
        case PermissionDenied():
            exception = exceptions.PermissionDenied(str(exception) or None)
        case ValidationError():
            by_field = ValidationError(exception.update_error_dict({})).message_dict
            if general := by_field.pop(NON_FIELD_ERRORS, None):
                by_field["non_field_errors"] = general
            exception = exceptions.ValidationError(by_field)
    return exception_handler(exception, context)
