from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin

from chronicles.core.errors import Throttled
from web.common import errors
from web.common.uploads import takes_a_backup

Handler = Callable[[HttpRequest], HttpResponse]
FORM_OVERHEAD = 64 * 1024  # what an upload's other fields and boundaries may add
PRIVATE = "private, no-store"


class Slashes(CommonMiddleware):
    # After a 301 a client sends its POST again as a GET, which looks like success.
    response_redirect_class = type("Moved", (HttpResponsePermanentRedirect,), {"status_code": 308})


class TooManyTries(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.too_many(request, error) if isinstance(error, Throttled) else None


def private_replies(handler: Handler) -> Handler:
    """Nothing that the app answers may be kept by a proxy, or by a phone that is handed on."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = handler(request)
        response.headers.setdefault("Cache-Control", PRIVATE)
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware


def client_address(request: HttpRequest) -> str:
    """A proxy adds the address that it saw last. Any before that are the client's own claim."""
    forwarded: str = request.META.get("HTTP_X_FORWARDED_FOR", "")
    if settings.BEHIND_PROXY and forwarded:
        return forwarded.rpartition(",")[2].strip()
    return str(request.META.get("REMOTE_ADDR", ""))


def is_upload(content_type: str) -> bool:
    return content_type.lower().startswith("multipart/form-data")


def is_at_the_laptop(request: HttpRequest) -> bool:
    """Under the launcher, and from that computer's own browser: not by a proxy or a tunnel."""
    is_direct = "HTTP_X_FORWARDED_FOR" not in request.META
    return bool(settings.LAPTOP_PORT) and is_direct and client_address(request) == "127.0.0.1"


def _stated_limit(content_type: str, path: str) -> int:
    if not is_upload(content_type):
        return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0)
    return int(settings.BACKUP_MAX_SIZE if takes_a_backup(path) else settings.UPLOAD_MAX_SIZE)


def size_limit(content_type: str, path: str) -> int:
    """The most bytes that a request's body may have."""
    return _stated_limit(content_type, path) + (FORM_OVERHEAD if is_upload(content_type) else 0)


def input_limits(handler: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        kind = request.content_type or ""
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and int(length) > size_limit(kind, request.path_info):
            return errors.too_large(request, _stated_limit(kind, request.path_info))
        if "%00" in request.META.get("QUERY_STRING", "") or "\0" in request.path:
            return errors.bad_request(request)  # PostgreSQL cannot hold or compare a NUL
        response = handler(request)
        if response.status_code == 405 and not response.content:  # Django's is a blank page
            return errors.wrong_method(request, response["Allow"])
        return response

    return middleware
