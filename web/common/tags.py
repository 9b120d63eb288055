"""Built in: templates need not load these."""

import secrets
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urlsplit

import segno
from django import template
from django.template.defaulttags import CsrfTokenNode
from django.templatetags.static import static
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from characters.queries.layout import blood_terms
from chronicles.core import discord_oauth, links
from chronicles.core.shown import as_shown
from rulebook.core import xp as experience
from rulebook.core.names import name_of
from rulebook.rulesets import describe, sentences
from rulebook.rulesets.catalogue import Term
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
from web.common.dots import dots_label
from web.common.fragments import fragment

register = template.Library()
register.simple_tag(fragment, name="fragment")
register.filter(dots_label)


@register.simple_tag(takes_context=True)
def to(context: template.Context, name: str, *args: object, **query: object) -> str:
    """`url`, inside the current chronicle. Named values that are not empty make its query."""
    path = links.to(context["member"], name, *args)
    given = {key: str(value) for key, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


@register.simple_tag(takes_context=True)
def once(context: template.Context) -> SafeString:
    """Goes in every POST form: the CSRF token, and the key that makes a double tap harmless."""
    key = '{}<input type="hidden" name="once" value="{}">'
    return format_html(key, CsrfTokenNode().render(context), secrets.token_hex(12))


@register.simple_tag
def shown(lines: Iterable[object]) -> SafeString:
    """Goes in a form that decides something: see `chronicles.core.shown`."""
    return format_html('<input type="hidden" name="shown" value="{}">', as_shown(lines))


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    svg = '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>'
    return format_html(svg, static("icons.svg"), name)


@register.simple_tag(takes_context=True)
def term(context: template.Context, key: str | None, label: object) -> SafeString:
    """The label, which shows a summary when it is tapped. `key` is a term's slug, or a trait."""
    if summary := key and context["member"].rules.summary_of(key):
        return format_html('<span class="term" tabindex="0" title="{}">{}</span>', summary, label)
    return format_html("{}", label)


@register.filter
def terms_in(slugs: str, rules: Rules) -> list[Term]:
    """Those that this ruleset has, and the club has not hidden. `damage` is each kind of it."""
    kinds = [f"{kind}-damage" for kind in rules.ruleset.damage_kinds]
    asked = [x for slug in slugs.split() for x in (kinds if slug == "damage" else [slug])]
    found = (rules.terms.get(slug) for slug in asked)
    return [term for term in found if term and not term.retired]


@register.filter
def summary_in(trait: str, rules: Rules) -> str:
    return rules.summary_of(trait)


@register.simple_tag
def qr(url: str, label: str) -> SafeString:
    image = segno.make_qr(url).svg_data_uri(scale=6, border=3, light="white")
    return format_html('<img class="qr" src="{}" alt="{}">', image, label)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # An image would tell another site who is reading.
    return MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    """Its headings begin at the third level, below those of the page."""
    parser = _markdown()
    for token in (tokens := parser.parse(text)):
        if token.type.startswith("heading_"):
            token.tag = "h3" if token.tag <= "h2" else "h4"
    html = mark_safe(parser.renderer.render(tokens, parser.options, {}))
    return format_html('<div class="markdown">{}</div>', html)


@register.simple_tag
def when(moment: datetime, until: datetime | None = None) -> SafeString:
    """In the chronicle's zone. A script adds the viewer's own time, where that differs."""
    start = timezone.localtime(moment)
    end = until and timezone.localtime(until)
    text = date_format(start, "D j M, H:i") + (
        date_format(end, "–H:i T") if end else f" {start:%Z}"
    )
    html = '<time datetime="{}" data-until="{}" data-yours="{}">{}</time>'
    return format_html(
        html, start.isoformat(), end.isoformat() if end else "", gettext("your time"), text
    )


@register.filter
def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


@register.filter
def xp(amount: int | None) -> str:
    return str(experience.number(amount or 0)).replace("-", "−")


@register.filter
def signed_xp(amount: int) -> str:
    return f"+{xp(amount)}" if amount > 0 else xp(amount)


@cache
def _dots(rating: int, out_of: int, label: str) -> SafeString:
    marks = mark_safe("<b></b>" * rating + "<i></i>" * (out_of - rating))
    return format_html('<span class="dots" role="img" aria-label="{}">{}</span>', label, marks)


@register.filter
def dots(rating: int, out_of: int = 5) -> SafeString:
    return _dots(rating, out_of, dots_label(rating))


@register.filter
def bullets(rating: int) -> str:
    """Dots as plain text, for an option."""
    return "●" * min(rating, 10)


@register.filter
def get(mapping: Any, key: object) -> Any:
    return mapping.get(key)


@register.filter
def unslug(slug: str) -> str:
    return name_of(slug)


register.filter("does", lambda entry, rules: " ".join(sentences.of_entry(rules, entry)))
register.simple_tag(discord_oauth.is_set_up, name="discord_is_set_up")
register.filter("translated", translated)
register.filter("cost", describe.cost)
register.filter("duration", describe.duration)
register.simple_tag(blood_terms)
register.simple_tag(describe.needs, name="needs")

register.filter("facts", describe.facts)
register.filter("ratings", describe.ratings)
