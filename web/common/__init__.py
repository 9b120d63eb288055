"""What every page and API route is built on."""

from django.http import HttpRequest

ACCOUNT_ID = "seneschal.account"  # in `request.META` once the caller is known, for the log


def is_for_safety(request: HttpRequest) -> bool:
    match = request.resolver_match
    return match is not None and match.func.__module__.startswith("web.safety.")
