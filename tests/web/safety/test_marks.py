from django.http import HttpRequest
from django.urls import ResolverMatch

from larp import urls
from web.common.safety import is_for_safety
from web.safety import urls as safety


def is_marked(pattern):
    request = HttpRequest()
    request.resolver_match = ResolverMatch(pattern.callback, (), {})
    return is_for_safety(request)


def test_every_safety_page_and_route_is_marked_and_no_other():
    marked = [x for x in urls.chronicle_pages + urls.chronicle_api if is_marked(x)]
    assert marked == safety.chronicle_pages + safety.chronicle_api
