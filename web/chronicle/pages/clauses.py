"""The page for one modifier or outcome of a catalogue entry."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member, Role
from chronicles.queries.settings import listing_or_404
from chronicles.services import catalogue
from web.chronicle.forms.clauses import FORMS, ClauseForm, key_of, lines_of
from web.common.pages import done, is_htmx, page, posted, show


def _preview(form: ClauseForm) -> str:
    if form.is_valid():
        return form.sentence()
    missing = form.non_field_errors() or [_("Fill in the form, and it shows here as a sentence.")]
    return " ".join(map(str, missing))


@page(Role.STORYTELLER, edits=True)
def edit(
    request: HttpRequest, member: Member, kind: str, slug: str, part: str, key: str = ""
) -> HttpResponse:
    entry = listing_or_404(member, kind, slug)
    if kind == "terms" or not (form_class := FORMS.get(part)):
        raise Http404
    old = next((x for x in getattr(entry, form_class.part) if key_of(x) == key), None)
    is_stale = bool(key) and not old
    back = to(member, "listing", kind, slug)
    if is_htmx(request) and request.method == "GET":
        sentence = _preview(form_class(request.GET, member.rules, entry, old))
        return show(request, "chronicle/_sentence.html", sentence=sentence)
    if is_stale and (request.method == "GET" or "remove" in request.POST):
        messages.error(request, _("Somebody has changed or removed that line since."))
        return done(request, "", back)
    if old and "remove" in request.POST:
        catalogue.replace_clause(member, kind, slug, form_class.part, old, None)
        return done(request, _("Removed."), back)

    form = form_class(posted(request), member.rules, entry, old)
    is_preview = "preview" in request.POST
    if form.is_valid() and not (is_preview or is_stale):
        with form.catching():
            catalogue.replace_clause(member, kind, slug, form_class.part, old, form.clause)
            return done(request, _("Saved: %s") % form.sentence(), back)
    lines = lines_of(member.rules, entry)
    stored = [sentence for _part, its_key, sentence in lines if its_key == key]
    return show(
        request,
        "chronicle/clause.html",
        200 if is_preview else None,
        form=form,
        entry=entry,
        part=part,
        old=old,
        back=back,
        sentence=stored[0] if stored and not form.is_bound else _preview(form),
        is_stale=is_stale,
        lines=lines,
        action=request.path if old else to(member, "new-clause", kind, slug, part),
    )
