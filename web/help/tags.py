from django import template
from django.urls import reverse

from chronicles.core import links
from web.help.sections import FOR_PLAYERS, SECTIONS

register = template.Library()


@register.simple_tag(takes_context=True)
def help_url(context: template.Context) -> str:
    """This page's section of the manual, or else the contents."""
    member = context.get("member")
    asked = context["request"].resolver_match
    page = asked.view_name if asked else ""
    section = SECTIONS.get(page)
    if member and not member.runs_scenes:
        section = FOR_PLAYERS.get(page, section)
    contents = links.to(member, "manual") if member else reverse("site-manual")
    if not section:
        return contents
    chapter, _, anchor = section.partition("#")
    return f"{contents}{chapter}/#{anchor}"
