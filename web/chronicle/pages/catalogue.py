from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from chronicles.core.links import to
from chronicles.models import Member, Role
from chronicles.queries.corrections import as_shipped, corrected_figures, figure_lines, in_words
from chronicles.queries.settings import LIST_NAMES, listing_or_404, listings
from chronicles.services import catalogue
from rulebook.core.words import answers
from rulebook.rulesets import describe, power_sentences, sentences
from rulebook.rulesets.catalogue import Clan, Listing, Power, Trait
from rulebook.rulesets.remarks import translated
from web.chronicle.forms.catalogue import FORMS, MARKS
from web.chronicle.forms.clauses import lines_of
from web.chronicle.forms.workings import WorkingsPreview
from web.common.pages import button, done, is_htmx, page, posted, show
from web.common.paging import paged

IN_PLAY = {"conditions": gettext_lazy("Conditions"), "gear": gettext_lazy("Weapons and armour")}


@page()
def browse(request: HttpRequest, member: Member) -> HttpResponse:
    """The clans, or one Discipline's powers, or the Devotions, or one of the other lists."""
    rules = member.rules
    asked = request.GET.get("of", "")
    lists = {x: LIST_NAMES[x] for x in rules.ruleset.list_kinds} | IN_PLAY
    if (kind := request.GET.get("list", "")) in lists:
        words = request.GET.get("q", "")
        found: list[Listing] = [
            x for x in rules.traits.of_kind(kind) if answers(f"{x.name} {x.category}", words)
        ]
        if kind in IN_PLAY:
            found = [x for x in listings(member, kind).values() if answers(x.name, words)]
        page = paged(request, sorted(found, key=lambda x: x.name), 50)
        table = kind if kind in IN_PLAY else "traits"
        return show(request, "chronicle/lists.html", lists=lists, kind=kind, table=table, page=page)
    discipline = rules.disciplines.get(asked)
    devotions = [power for power in rules.powers.values() if not power.discipline]
    clans = [(x, [rules.disciplines[y].name for y in x.disciplines]) for x in rules.clans.values()]
    return show(
        request,
        "chronicle/catalogue.html",
        of=asked if discipline or asked == "devotions" else "",
        discipline=discipline,
        blood=discipline and translated(rules.ruleset.resonances.get(discipline.resonance, "")),
        powers=rules.powers_of(asked) if discipline else devotions,
        has_devotions=bool(devotions),
        clans=clans,
        lists=lists,
        marks=MARKS,
    )


def _its_list(member: Member, kind: str, saved: Listing) -> str:
    query = {"of": saved.slug}
    if isinstance(saved, Power):
        query = {"of": saved.discipline or "devotions"}
    elif isinstance(saved, Trait) or kind in IN_PLAY:
        query = {"list": getattr(saved, "kind", kind), "q": saved.name}
    address = to(member, "catalogue")
    return address if isinstance(saved, Clan) else f"{address}?{urlencode(query)}"


def _in_words(member: Member, listing: Listing) -> list[str]:
    found = sentences.of_entry(member.rules, listing)
    if isinstance(listing, Power):
        cost = _("Cost: %s.") % describe.cost(listing)
        return [power_sentences.workings(listing), cost, *found]
    return found


def _what_it_does(member: Member, kind: str, listing: Listing) -> dict[str, Any]:
    shipped = as_shipped(member, kind, listing.key)
    corrected = corrected_figures(listing, shipped)
    ours = _in_words(member, shipped) if shipped and corrected else []
    theirs = _in_words(member, listing)
    return {
        "lines": lines_of(member.rules, listing),
        "sentence": power_sentences.workings(listing) if isinstance(listing, Power) else "",
        "corrected": in_words(corrected),
        "ours": [line for line in ours if line not in theirs],
        "figure_lines": figure_lines(listing, shipped),
    }


@button(Role.STORYTELLER)
def restore(request: HttpRequest, member: Member, kind: str, slug: str) -> HttpResponse:
    catalogue.restore_figures(member, kind, slug, request.POST.get("shown"))
    return done(request, _("The club’s changes are undone."), to(member, "listing", kind, slug))


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, kind: str, slug: str = "") -> HttpResponse:
    if kind not in FORMS:
        raise Http404
    listing = listing_or_404(member, kind, slug) if slug else None
    if kind == "powers" and is_htmx(request) and request.method == "GET":
        power = member.rules.powers.get(slug)
        sentence = WorkingsPreview(request.GET, member.rules, power).sentence()
        return show(request, "chronicle/_sentence.html", sentence=sentence)
    form = FORMS[kind](posted(request), member.rules, listing)
    form.initial.setdefault("discipline", request.GET.get("of"))
    if kind == "traits":
        form.initial.setdefault("kind", request.GET.get("list"))
    if form.is_valid():
        with form.catching():
            if listing:
                saved = catalogue.correct_listing(member, kind, slug, form.facts())
            else:
                saved = catalogue.add_listing(member, kind, form.facts())
            if "go_on" in request.POST:
                return done(request, _("Saved."), to(member, "listing", kind, saved.key))
            return done(request, _("Saved."), _its_list(member, kind, saved))
    context = _what_it_does(member, kind, listing) if listing else {}
    return show(request, "chronicle/listing.html", form=form, listing=listing, kind=kind, **context)
