"""What the game's words mean."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member, Role
from chronicles.queries.terms import grouped, term_or_404, terms_named
from chronicles.services import catalogue
from web.chronicle.forms.terms import TermForm
from web.common.pages import done, page, posted, show


@page()
def browse(request: HttpRequest, member: Member) -> HttpResponse:
    found = terms_named(member, request.GET.get("q", ""))
    return show(request, "chronicle/terms.html", groups=grouped(member, found))


@page(Role.STORYTELLER, edits=True)
def edit(request: HttpRequest, member: Member, slug: str = "") -> HttpResponse:
    term = term_or_404(member, slug) if slug else None
    form = TermForm(posted(request), term)
    if form.is_valid():
        with form.catching():
            if term:
                saved = catalogue.correct_listing(member, "terms", slug, form.cleaned_data)
            else:
                saved = catalogue.add_listing(member, "terms", form.cleaned_data)
            return done(request, _("Saved."), f"{to(member, 'terms')}#term-{saved.slug}")
    return show(request, "chronicle/term.html", form=form, term=term)
