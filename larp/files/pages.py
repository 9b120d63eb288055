import hashlib
import json
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters import ledger
from characters.display import lay_out
from characters.pages.sheets import open_character
from chronicles.errors import Conflict
from chronicles.models import Member, Role
from chronicles.web.pages import button, cleaned, done, page, posted, show, to
from chronicles.web.paging import paged
from larp.files import books, downloads, importing
from larp.files.forms import ChoicesForm, UploadForm, WithdrawalForm
from larp.files.reading.columns import TEXTS, meanings
from larp.files.reading.values import Choices
from larp.models import Import

SHOWN = 200  # characters in a preview


@page()
def files(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        upload = form.cleaned_data["file"]
        held = importing.hold_for_preview(member, upload.name, upload.read())
        return redirect(to(member, "import-preview", held.pk))
    earlier = Import.objects.visible_to(member).select_related("by__user").defer("warnings")
    waiting = member.is_storyteller and books.provisional(member).count()
    context = {"form": form, "earlier": paged(request, earlier, 10), "provisional": waiting}
    return show(request, "files/files.html", None, **context)


def _seal(choices: Choices) -> str:
    return hashlib.sha256(json.dumps(vars(choices), sort_keys=True).encode()).hexdigest()


@page()
def preview(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    outcome = redirect(to(member, "import", id))
    if Import.objects.visible_to(member).filter(pk=id, by=member).exists():
        return outcome
    held = get_object_or_404(Import.objects.waiting_for(member), pk=id)
    form, content = ChoicesForm(request.POST), bytes(held.content)
    choices = form.choices()
    reading, plan, fault, asks = importing.start_reading(member, choices), None, "", ""
    try:
        # Only what has been previewed is imported: a changed answer gets a new preview first.
        if request.POST.get("confirm") == _seal(choices):
            importing.import_held(member, held, reading)
            return outcome
        plan = importing.preview(member, content, reading)
    except Conflict as conflict:
        if Import.objects.visible_to(member).filter(pk=id).exists():  # another tap came first
            return outcome
        fault = str(conflict)
    except ValidationError as error:
        fault, asks = " ".join(error.messages), next(iter(error.update_error_dict({})))
    except PermissionDenied as denied:
        fault = str(denied) or _("Only an admin can bring in a whole chronicle.")
        reading = importing.start_reading(member, Choices())  # no answer would help
    labels = meanings(member.rules)
    columns = [
        x
        for x in reading.columns
        if x.example or x.meaning not in TEXTS or x.key in choices.columns
    ]
    asked = {
        "dates": asks == "dates",
        "log": plan and plan.asks_about_log,
        "overlap": asks == "overlap",
        "replace": plan and plan.may_replace,
        "unclaimed": plan and plan.may_be_unclaimed,
        "skip_strangers": fault and reading.log and asks == "file",
    }
    shown = {x.key: x.meaning for x in columns}
    return show(
        request,
        "files/preview.html",
        200,
        held=held,
        reading=reading,
        plan=plan,
        fault=fault,
        rows=plan and [(x, *x.laid_out(reading.rules)) for x in plan.steps[:SHOWN]],
        unshown=plan and len(plan.steps[SHOWN:]),
        questions=[form[name] for name, due in asked.items() if due or getattr(choices, name)],
        unanswered=plan and plan.asks_about_log and not choices.log,
        columns=[(x, labels[x.meaning]) for x in columns],
        options=format_html_join("", '<option value="{}">{}</option>', labels.items()),
        seal=_seal(Choices(**form.cleaned_data, columns=shown)),
    )


@page()
def imported(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    record = get_object_or_404(Import.objects.visible_to(member), pk=id)
    draft = record.as_draft and record.by.characters.filter(status="draft").order_by("created_at")
    context = {"record": record, "draft": draft and record.by == member and draft.last()}
    waiting = member.is_storyteller and books.provisional(member).exists()
    return show(request, "files/imported.html", None, provisional=waiting, **context)


@page(Role.STORYTELLER)
def opening(request: HttpRequest, member: Member) -> HttpResponse:
    found = paged(request, books.provisional(member).select_related("player__user"), 100)
    funds = ledger.balances(found.items)
    rows = []
    for character in found:
        layout = lay_out(member.rules, character)
        unpicked = sum(block.unpicked for block in layout.disciplines)
        rows.append((character, layout.lineage, unpicked, funds[character.pk]))
    return show(request, "files/books.html", page=found, rows=rows, summary=books.summary(member))


@button(Role.ADMIN)
def open_books(request: HttpRequest, member: Member) -> HttpResponse:
    count = books.open_books(member, request.POST.get("shown"))
    message = ngettext(
        "The books are open for %d character.", "The books are open for %d characters.", count
    )
    return done(request, message % count, to(member, "roster"))


@button(Role.STORYTELLER)
def withdraw(request: HttpRequest, member: Member) -> HttpResponse:
    count = books.withdraw(member, cleaned(WithdrawalForm(request.POST))["characters"])
    message = ngettext("%d character is withdrawn.", "%d characters are withdrawn.", count)
    return done(request, message % count, to(member, "opening-books"))


@page()
def export(request: HttpRequest, member: Member) -> HttpResponse:
    if (file := request.GET.get("file", "chronicle.json")) not in downloads.EXPORTS:
        raise Http404
    return downloads.export(member, file)


@page()
def export_character(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    return downloads.export_character(member, open_character(member, id))
