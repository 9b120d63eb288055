"""A form that decides something carries what it showed, and is refused if that has changed.

One function says in a few lines what is being decided. The page puts those in its form with
`{% shown lines %}`, and the service calls it again under the lock, for `check_shown`. The lines
reach the browser, so they hold only what that member may know.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable

from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict

MAX_LINE = 100
MAX_NAMED = 6


def _short(line: object) -> str:
    text = " ".join(str(line).split())
    if len(text) <= MAX_LINE:
        return text
    return text[:MAX_LINE] + hashlib.blake2s(text.encode(), digest_size=8).hexdigest()


def as_shown(lines: Iterable[object]) -> str:
    """What a form or an API reply carries."""
    return "\n".join(filter(None, map(_short, lines)))


def _named(lines: Counter[str]) -> str:
    named = [x if len(x) <= MAX_LINE else x[:MAX_LINE] + "…" for x in list(lines)[:MAX_NAMED]]
    if len(lines) > MAX_NAMED:
        named.append(_("and %(n)d more") % {"n": len(lines) - MAX_NAMED})
    return "; ".join(x.removesuffix(".") for x in named)


def check_shown(shown: str | None, lines: Iterable[object]) -> None:
    """None is from a caller who did not say what they saw, and `lines` is then not read."""
    if shown is None:
        return
    then = Counter(shown.splitlines())
    now = Counter(as_shown(lines).splitlines())
    if then == now:
        return
    message = [_("This has changed since you saw it, so nothing was done.")]
    if gone := then - now:
        message.append(_("You saw: %(lines)s.") % {"lines": _named(gone)})
    if new := now - then:
        message.append(_("Now: %(lines)s.") % {"lines": _named(new)})
    raise Conflict(" ".join(message))
