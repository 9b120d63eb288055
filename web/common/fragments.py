"""Parts of pages that are the same for everybody, such as a row of dots, are drawn only once."""

from collections.abc import Hashable
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language


def fragment(template: str, /, **values: Hashable) -> SafeString:
    """Like `{% include … only %}`. Django's `{% cache %}` costs more than so small a part does.

    The template sees only these values, so it is as fresh as they are. Pass plain values and the
    catalogue's entries. A record would go stale, since it equals any other with its id.
    """
    return _drawn(template, get_language(), **values)


@lru_cache(maxsize=4096)
def _drawn(template: str, _language: str, /, **values: Hashable) -> SafeString:
    return render_to_string(template, values)
