from django import template
from django.urls import reverse

from chronicles.core import links
from web.help.sections import FOR_PLAYERS, SECTIONS

register = template.Library()


@register.simple_tag(takes_context=True)
def manual_url(context: template.Context, section: str = "") -> str:
    """A section such as `club#invite-people`, a chapter, or the contents."""
    member = context.get("member")
    contents = links.to(member, "manual") if member else reverse("site-manual")
    chapter, mark, anchor = section.partition("#")
    return f"{contents}{chapter}/{mark}{anchor}" if chapter else contents


@register.simple_tag(takes_context=True)
def help_url(context: template.Context) -> str:
    """This page's section of the manual, or else the contents."""
    member = context.get("member")
    asked = context["request"].resolver_match
    page = asked.view_name if asked else ""
    section = SECTIONS.get(page, "")
    if member and not member.runs_scenes:
        section = FOR_PLAYERS.get(page, section)
    return manual_url(context, section)
