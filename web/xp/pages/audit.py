from collections import Counter
from collections.abc import Iterable
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Entry
from characters.queries import ledger
from chronicles.models import Member, Role
from disciplines.queries.audit.report import Finding, audit, audited_by, link
from disciplines.services.corrections import reverse_entry, review_finding
from exchange.queries.exports import as_csv
from rulebook.core.xp import number
from rulebook.learning.audit.checks import finding_names
from web.common.downloads import file_reply
from web.common.forms import ReasonForm
from web.common.pages import back, button, cleaned, done, page, show
from web.common.paging import paged
from web.xp.forms.audit import AuditForm, ReviewForm
from web.xp.pages.chart import chart

PAGE = 40
LISTED = ("name", "status", "rewrite_of")  # what a row of balances shows


def _balances(characters: Iterable[Character]) -> list[tuple[Character, ledger.Balance]]:
    books = ledger.balances(characters := list(characters))
    return [(character, books[character.pk]) for character in characters]


def _download(name: str, header: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    return file_reply(as_csv([header.split(), *rows]), name, "csv")


def _row(x: Finding) -> list[object]:
    day = timezone.localdate(x.at) if x.at else ""
    review = [str(x.review.by), x.review.note] if x.review else ["", ""]
    return [x.code, x.character.name, day, x.message, " ".join(map(str, x.entries)), *review]


@page()
def findings(request: HttpRequest, member: Member) -> HttpResponse:
    form = AuditForm(request.GET)
    form.is_valid()
    characters = audited_by(member).search(form.cleaned_data.get("q", ""))
    report = audit(member.chronicle, characters, discreet=not member.is_storyteller)
    found = report.narrowed(**form.filters())
    if "csv" in request.GET:
        header = "code character date message entries reviewed_by note"
        return _download("findings", header, map(_row, link(found)))
    shown = paged(request, found)
    link(shown.items)
    rows = _balances(ledger.with_books(characters).only(*LISTED)[: PAGE + 1])
    return show(
        request,
        "xp/audit.html",
        form=form,
        report=report,
        page=shown,
        names=finding_names(),
        tally=Counter(x.code for x in report.narrowed(reviewed=False)).items(),
        chart=chart(report.over_time()),
        rows=rows[:PAGE],
        more_rows=len(rows) > PAGE,
    )


@page()
def balances(request: HttpRequest, member: Member) -> HttpResponse:
    characters = ledger.with_books(audited_by(member).search(request.GET.get("q", "")))
    if "csv" in request.GET:
        sums = ("earned", "spent", "held", "available")
        books = ledger.balances(characters)
        rows = (
            [name, *(number(getattr(books[pk], x)) for x in sums)]
            for pk, name in characters.values_list("pk", "name")
        )
        return _download("balances", " ".join(("character", *sums)), rows)
    shown = paged(request, characters.only(*LISTED), PAGE)
    return show(request, "xp/balances.html", page=shown, rows=_balances(shown))


@button()
def review(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    review_finding(member, Character(pk=id), **cleaned(ReviewForm(request.POST)))
    return done(request, _("Marked as reviewed."), back(request, member))


@button(Role.ADMIN)
def reverse(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    reverse_entry(member, Entry(pk=id), **cleaned(ReasonForm(request.POST)))
    return done(request, _("Undone."), back(request, member))
