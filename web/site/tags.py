"""What other pages show of the site's own state."""

from typing import Any

from django import template
from django.conf import settings

from hosting import health
from web.common.middleware import is_at_the_laptop

register = template.Library()


@register.simple_tag(takes_context=True)
def backup_trouble(context: Any) -> str:
    return health.backup_trouble(context["user"])


@register.simple_tag(takes_context=True)
def laptop(context: Any) -> dict[str, bool] | None:
    """None unless the reader sits at a laptop that the launcher has started."""
    if is_at_the_laptop(context["request"]):
        return {"lets_phones_in": bool(settings.PHONES_ADDRESS)}
    return None
