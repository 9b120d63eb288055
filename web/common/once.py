"""A POST that is repeated has no second effect, and gets the first answer.

Programs send an `Idempotency-Key` header. Forms carry a key that the server put in them.
"""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from chronicles.models import Receipt, User
from web.common.errors import error
from web.common.middleware import Handler
from web.common.taps import REDIRECTS, was_refused
from web.common.tokens import caller

KEPT = timedelta(days=7)
FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
REPLAYED_HEADERS = ("Content-Type", "Location", "HX-Redirect")
R = TypeVar("R", bound=HttpResponse)


def unrecorded(response: R) -> R:
    """For an answer that holds a secret, from a view that is safe to repeat."""
    response.unrecorded = True  # type: ignore[attr-defined]
    return response


def _digest(*parts: object) -> str:
    # Keyed, because a body may hold a password.
    return salted_hmac("receipt", repr(parts), algorithm="sha256").hexdigest()


def _fingerprint(request: HttpRequest) -> str:
    if request.content_type not in FORMS:
        return _digest(request.get_full_path(), request.body)
    files = []
    for upload in request.FILES.values():
        files.append(hashlib.sha256(upload.read()).digest())  # type: ignore[union-attr]
        upload.seek(0)  # type: ignore[union-attr]
    # A page that is opened again puts back the form's key, but has a token of its own.
    fields = sorted(x for x in request.POST.lists() if x[0] != "csrfmiddlewaretoken")
    return _digest(request.get_full_path(), fields, files)


def _worth_keeping(request: HttpRequest, response: HttpResponse, from_form: bool) -> bool:
    if getattr(response, "unrecorded", False) or response.streaming:
        return False
    if from_form:  # a form that comes back with errors may be sent again
        leads_on = response.status_code in REDIRECTS or "HX-Redirect" in response
        return leads_on and not was_refused(request)
    return response.status_code < 500 and response.status_code not in (401, 429)


class Repeated(BaseException):
    """Stops a view that was about to write. It is no `Exception`, or Django would answer 500."""

    def __init__(self, receipt: Receipt) -> None:
        self.receipt = receipt


class Reservation:
    """Reserves a key just before a request's first write, or the first savepoint of a service.

    Until then it holds back SQLite's BEGIN, which takes the write lock. So nobody waits while a
    request is parsed or checked, or an upload is read.
    """

    def __init__(self, user: User, key: str, fingerprint: str) -> None:
        self.user, self.key, self.fingerprint = user, key, fingerprint
        self.begin, self.writing = "", False

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if not self.writing and sql.startswith("BEGIN"):
            self.begin = sql
            return None
        if not sql.lstrip("(").startswith("SELECT"):  # a union may begin with a bracket
            self.make()
        return execute(sql, *rest)

    def check(self) -> None:
        if earlier := Receipt.objects.filter(user=self.user, key=self.key).first():
            raise Repeated(earlier)

    def make(self) -> None:
        if self.writing:
            return
        self.writing = True
        if self.begin:
            with connection.cursor() as cursor:
                cursor.execute(self.begin)
        # The unique key makes a simultaneous repeat wait here until the first has committed.
        self.receipt, first = Receipt.objects.get_or_create(
            user=self.user, key=self.key, defaults={"fingerprint": self.fingerprint}
        )
        if not first:
            raise Repeated(self.receipt)


def once_only(handler: Handler) -> Callable[[HttpRequest], Any]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return handler(request)
        header = request.headers.get("Idempotency-Key")
        form_key = request.content_type in FORMS and request.POST.get("once")
        if not (header or form_key) or not (user := caller(request)):
            return handler(request)
        fingerprint = _fingerprint(request)
        # A form sent again with other values, after the Back button, is a new act.
        reservation = Reservation(user, _digest(header) if header else fingerprint, fingerprint)
        try:
            reservation.check()
            with connection.execute_wrapper(reservation), transaction.atomic():
                response = handler(request)
                _settle(request, reservation, response, from_form=not header)
        except Repeated as repeated:
            return _replay(request, repeated.receipt, fingerprint)
        return response

    return middleware


def _settle(
    request: HttpRequest, reservation: Reservation, response: HttpResponse, from_form: bool
) -> None:
    if response.status_code >= 500:
        transaction.set_rollback(True)
    elif _worth_keeping(request, response, from_form):
        reservation.make()
        _keep(reservation.receipt, response)
    elif reservation.writing:
        reservation.receipt.delete()
    else:
        reservation.check()  # a simultaneous repeat may have caused this refusal


def _keep(receipt: Receipt, response: HttpResponse) -> None:
    receipt.status, receipt.body = response.status_code, response.content
    receipt.headers = {name: response[name] for name in REPLAYED_HEADERS if name in response}
    receipt.save(update_fields=["status", "body", "headers"])
    Receipt.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def _replay(request: HttpRequest, receipt: Receipt, fingerprint: str) -> HttpResponse:
    if receipt.fingerprint != fingerprint:
        advice = _("This Idempotency-Key went with a different request.")
        return error(request, 409, _("Already used"), advice)
    return HttpResponse(bytes(receipt.body), status=receipt.status, headers=receipt.headers)
