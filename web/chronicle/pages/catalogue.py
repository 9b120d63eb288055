from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member, Role
from chronicles.queries.settings import LIST_NAMES, listing_or_404
from chronicles.services import catalogue
from rulebook.core.words import answers
from rulebook.rulesets.catalogue import Clan, Power, Trait
from web.chronicle.forms.catalogue import FORMS
from web.common.pages import done, page, posted, show
from web.common.paging import paged


@page()
def browse(request: HttpRequest, member: Member) -> HttpResponse:
    """The clans, or one Discipline's powers, or the Devotions, or one of the other lists."""
    rules = member.rules
    asked = request.GET.get("of", "")
    lists = {x: LIST_NAMES[x] for x in rules.ruleset.list_kinds}
    if (kind := request.GET.get("list", "")) in lists:
        words = request.GET.get("q", "")
        found = [x for x in rules.traits.of_kind(kind) if answers(f"{x.name} {x.category}", words)]
        page = paged(request, sorted(found, key=lambda x: x.name), 50)
        return show(request, "chronicle/lists.html", lists=lists, kind=kind, page=page)
    discipline = rules.disciplines.get(asked)
    devotions = [power for power in rules.powers.values() if not power.discipline]
    clans = [(x, [rules.disciplines[y].name for y in x.disciplines]) for x in rules.clans.values()]
    return show(
        request,
        "chronicle/catalogue.html",
        of=asked if discipline or asked == "devotions" else "",
        discipline=discipline,
        blood=discipline and rules.ruleset.resonances.get(discipline.resonance),
        powers=rules.powers_of(asked) if discipline else devotions,
        has_devotions=bool(devotions),
        clans=clans,
        lists=lists,
    )


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, kind: str, slug: str = "") -> HttpResponse:
    if kind not in FORMS:
        raise Http404
    listing = listing_or_404(member, kind, slug) if slug else None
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
            of = (saved.discipline or "devotions") if isinstance(saved, Power) else saved.slug
            query = "" if isinstance(saved, Clan) else f"?of={of}"
            if isinstance(saved, Trait):
                query = "?" + urlencode({"list": saved.kind, "q": saved.name})
            return done(request, _("Saved."), to(member, "catalogue") + query)
    return show(request, "chronicle/listing.html", form=form, listing=listing, kind=kind)
