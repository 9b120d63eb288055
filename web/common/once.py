"""A POST that is repeated has no second effect, and gets the first answer.

Programs send an `Idempotency-Key` header. Forms carry a key that the server put in them.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from chronicles.models import Receipt, User
from web.common.errors import error
from web.common.middleware import Handler
from web.common.taps import REDIRECTS, was_refused
from web.common.tokens import caller
from web.common.uploads import reads_a_file

KEPT = timedelta(days=7)
UNUSED_KEY = "seneschal.once"  # in `request.META`
FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
REPLAYED_HEADERS = ("Content-Type", "Location", "HX-Redirect")
R = TypeVar("R", bound=HttpResponse)


def unrecorded(response: R) -> R:
    """For an answer that holds a secret, from a view that is safe to repeat."""
    response.unrecorded = True  # type: ignore[attr-defined]
    return response


def recorded_as(response: R, reply: dict[str, str]) -> R:
    """For an API's answer that holds a confidence. A repeat gets `reply` in its place."""
    response.recorded_as = json.dumps(reply).encode()  # type: ignore[attr-defined]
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


@dataclass(frozen=True)
class Key:
    user: User
    digest: str
    fingerprint: str
    from_form: bool


def _key_of(request: HttpRequest) -> Key | None:
    if request.method != "POST":
        return None
    header = request.headers.get("Idempotency-Key")
    form_key = request.content_type in FORMS and request.POST.get("once")
    if not (header or form_key) or not (user := caller(request)):
        return None
    fingerprint = _fingerprint(request)
    if header:
        return Key(user, _digest(header), fingerprint, from_form=False)
    # A form sent again with other values, after the Back button, is a new act.
    return Key(user, fingerprint, fingerprint, from_form=True)


def once(request: HttpRequest, act: Callable[[], HttpResponse]) -> HttpResponse:
    """Acts, and stores the answer in the same transaction. A repeat gets that answer instead."""
    key: Key | None = request.META.get(UNUSED_KEY)
    if not key:
        return act()
    with transaction.atomic():
        # The unique key makes a simultaneous repeat wait here until the first has committed.
        receipt, is_first = Receipt.objects.get_or_create(
            user=key.user, key=key.digest, defaults={"fingerprint": key.fingerprint}
        )
        if not is_first:
            return _replay(request, receipt, key.fingerprint)
        response = act()
        if response.status_code >= 500:
            transaction.set_rollback(True)
        elif _worth_keeping(request, response, key.from_form):
            _keep(receipt, response)
        else:
            receipt.delete()
    del request.META[UNUSED_KEY]
    return response


def once_only(handler: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not (key := _key_of(request)):
            return handler(request)
        request.META[UNUSED_KEY] = key
        if not reads_a_file(request.path_info):
            return once(request, lambda: handler(request))
        if earlier := Receipt.objects.filter(user=key.user, key=key.digest).first():
            return _replay(request, earlier, key.fingerprint)
        response = handler(request)
        return once(request, lambda: response)  # for a refusal or a dry run, which wrote nothing

    return middleware


def _keep(receipt: Receipt, response: HttpResponse) -> None:
    receipt.status = response.status_code
    receipt.body = getattr(response, "recorded_as", response.content)
    receipt.headers = {name: response[name] for name in REPLAYED_HEADERS if name in response}
    receipt.save(update_fields=["status", "body", "headers"])
    Receipt.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def _replay(request: HttpRequest, receipt: Receipt, fingerprint: str) -> HttpResponse:
    if receipt.fingerprint != fingerprint:
        advice = _("This Idempotency-Key went with a different request.")
        return error(request, 409, _("Already used"), advice)
    return HttpResponse(bytes(receipt.body), status=receipt.status, headers=receipt.headers)
