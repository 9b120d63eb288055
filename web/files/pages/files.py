import hashlib
import json
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.queries import ledger
from characters.queries.claims import uninvited
from characters.queries.layout import lay_out
from chronicles.core.errors import Conflict
from chronicles.core.links import to
from chronicles.models import Member, Role
from exchange.models import Import
from exchange.queries.plan import Plan
from exchange.queries.provisional import opening_summary, provisional
from exchange.reading.headings import TEXTS, meanings
from exchange.reading.values import Choices, Reading
from exchange.services import books, importing, progress
from web.common.pages import button, cleaned, done, page, posted, show
from web.common.paging import paged
from web.files import downloads
from web.files.forms.files import ChoicesForm, UploadForm, WithdrawalForm
from web.sheets.pages.sheets import open_character

SHOWN = 200  # characters in a preview


@page()
def files(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        upload = form.cleaned_data["file"]
        held = importing.hold_for_preview(member, upload.name, upload.read())
        return redirect(to(member, "import-preview", held.pk))
    earlier = Import.objects.visible_to(member).select_related("by__user").defer("warnings")
    waiting = member.is_storyteller and provisional(member).count()
    context = {"form": form, "earlier": paged(request, earlier, 10), "provisional": waiting}
    return show(request, "files/files.html", None, **context)


def _digest(choices: Choices) -> str:
    return hashlib.sha256(json.dumps(vars(choices), sort_keys=True).encode()).hexdigest()


@dataclass
class Preview:
    reading: Reading
    plan: Plan | None = None
    fault: str = ""
    asks: str = ""  # the choice that would settle the fault

    def questions(self) -> list[str]:
        plan = self.plan
        due = {
            "dates": self.asks == "dates",
            "log": self.asks == "log" or (plan and plan.asks_about_log),
            "overlap": self.asks == "overlap",
            "replace": plan and plan.may_replace,
            "unclaimed": plan and plan.may_be_unclaimed,
            "skip_strangers": self.reading.log and self.asks == "file",
        }
        return [name for name in due if due[name] or getattr(self.reading.choices, name)]


@page()
def preview(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    imported = Import.objects.visible_to(member).filter(pk=id, by=member)
    if not imported.exists():
        held = get_object_or_404(Import.objects.waiting_for(member), pk=id)
        form = ChoicesForm(request.POST)
        # Only what has been previewed is imported: a changed answer gets a new preview first.
        confirmed = request.POST.get("confirm") == _digest(form.choices())
        tried = _try(member, held, form.choices(), confirmed)
        if not imported.exists():  # by this tap, or by another that came first
            return _show_preview(request, member, held, form, tried)
    return redirect(to(member, "import", id))


def _try(member: Member, held: Import, choices: Choices, confirmed: bool) -> Preview:
    reading = importing.start_reading(member, choices, progress.noted_for(held.pk))
    try:
        if not confirmed:
            return Preview(reading, importing.preview(member, bytes(held.content), reading))
        importing.import_held(member, held, reading)
        return Preview(reading)
    except Conflict as conflict:
        return Preview(reading, fault=str(conflict))
    except ValidationError as error:
        asks = next(iter(error.update_error_dict({})))
        return Preview(reading, fault=" ".join(error.messages), asks=asks)
    except PermissionDenied as denied:
        fault = str(denied) or _("Only an admin can bring in a whole chronicle.")
        return Preview(importing.start_reading(member, Choices()), fault=fault)  # no answer helps
    finally:
        progress.forget(held.pk)


@page()
def import_progress(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    held = get_object_or_404(Import.objects.waiting_for(member).only("pk"), pk=id)
    return JsonResponse(progress.of(held.pk))


def _show_preview(
    request: HttpRequest, member: Member, held: Import, form: ChoicesForm, tried: Preview
) -> HttpResponse:
    reading = tried.reading
    plan = tried.plan
    labels = meanings(member.rules)
    chosen = reading.choices.columns
    columns = [x for x in reading.columns if x.example or x.meaning not in TEXTS or x.key in chosen]
    sent_back = Choices(
        **form.cleaned_data,
        columns={x.key: x.meaning for x in columns if x.chosen},
        answers={x.key: x.answer for x in reading.questions.values() if x.answer},
    )
    asks_about_log = plan and plan.asks_about_log and not reading.choices.log
    context = {
        "held": held,
        "rows": plan and [(x, *x.laid_out(reading.rules)) for x in plan.steps[:SHOWN]],
        "unshown": plan and len(plan.steps[SHOWN:]),
        "questions": [form[name] for name in tried.questions()],
        "unanswered": asks_about_log or reading.unanswered,
        "columns": [(x, labels[x.meaning]) for x in columns],
        "options": format_html_join("", '<option value="{}">{}</option>', labels.items()),
        "seal": _digest(sent_back),
    }
    return show(request, "files/preview.html", 200, **vars(tried), **context)


@page()
def imported(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    record = get_object_or_404(Import.objects.visible_to(member), pk=id)
    draft = record.as_draft and record.by.characters.filter(status="draft").order_by("created_at")
    context = {"record": record, "draft": draft and record.by == member and draft.last()}
    waiting = member.is_storyteller and provisional(member).exists()
    to_invite = uninvited(member).count()
    return show(
        request, "files/imported.html", None, provisional=waiting, uninvited=to_invite, **context
    )


@page(Role.STORYTELLER)
def opening(request: HttpRequest, member: Member) -> HttpResponse:
    found = paged(request, provisional(member).select_related("player__user"), 100)
    funds = ledger.balances(found.items)
    rows = []
    for character in found:
        layout = lay_out(member.rules, character)
        unpicked = sum(block.unpicked for block in layout.disciplines)
        rows.append((character, layout.lineage, unpicked, funds[character.pk]))
    return show(request, "files/books.html", page=found, rows=rows, summary=opening_summary(member))


@button(Role.ADMIN)
def open_books(request: HttpRequest, member: Member) -> HttpResponse:
    count = books.open_books(member, request.POST.get("shown"))
    message = ngettext(
        "The import is finished for %d character.",
        "The import is finished for %d characters.",
        count,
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
