"""Making a character: a name, the steps in any order, then starting XP and sending it in."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from characters.models import Character, Status
from characters.models.character import UNAPPROVED
from characters.queries.layout import lay_out
from chronicles.core.errors import Conflict
from chronicles.core.links import to
from chronicles.models import Member, Role
from disciplines.queries.drafts import DraftBuyer
from disciplines.queries.shelf import why_not_take
from disciplines.queries.steps import STEPS, predator_step, steps
from disciplines.queries.ties import ties_of
from disciplines.services import drafts
from web.common.forms import ReasonForm
from web.common.pages import button, cleaned, done, is_htmx, page, posted, show
from web.drafts.forms.cards import clan_disciplines
from web.drafts.forms.drafts import DotsForm, NewDraftForm
from web.sheets.pages.sheets import open_character


@page()
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form = NewDraftForm(posted(request), member)
    if form.is_valid():
        with form.catching():
            started = drafts.start_draft(member, **form.cleaned_data)
            return redirect(_step_url(member, started.id, "blood"))
    return show(request, "drafts/new_draft.html", form=form, may_take=not why_not_take(member))


def _as_left(member: Member, buyer: DraftBuyer) -> DotsForm | None:
    character = buyer.character
    mine = character.status == Status.DRAFT and character.is_played_by(member)
    return DotsForm.as_left(buyer.draft.typed, member, character) if mine else None


def _form(request: HttpRequest, member: Member, buyer: DraftBuyer) -> DotsForm:
    left = _as_left(member, buyer)
    sent = request.POST.copy()
    if not sent:
        return left or DotsForm(None, member, buyer.character)
    for name in [x for x in sent if x.startswith("new:") and is_htmx(request)]:
        sent[name] = ""  # a name that is still being typed is no trait yet
    form = DotsForm(sent, member, buyer.character)
    form.take_in(left)
    return form


def _step_url(member: Member, id: UUID, step: str) -> str:
    return (
        f"{to(member, 'draft-dots', id)}?step={step}" if step in STEPS else to(member, "draft", id)
    )


def _fill(member: Member, character: Character, step: str = "") -> str:
    if drafts.fill_draft(member, character, step):
        return _("Filled in. Change whatever you like.")
    return _("There was nothing to add. If something is marked ✕, take some dots back first.")


@page(edits=True)
def dots(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    """One step, with the other steps' fields hidden. Every button saves the whole form.

    `keep.js` posts here at every change, to keep what is typed and to count it.
    """
    character = open_character(member, id)
    if character.status != Status.DRAFT:
        if request.POST:
            messages.error(request, _("That change was not saved, as this is no longer a draft."))
        after = to(member, "draft", id)
        return HttpResponseClientRedirect(after) if is_htmx(request) else redirect(after)
    rules = member.rules
    buyer = DraftBuyer(member.rules, character)
    asked = request.GET.get("step")
    form = _form(request, member, buyer)
    if request.POST and is_htmx(request):
        drafts.keep_typing(member, character, form.to_keep())
    elif request.POST and form.is_valid():
        with form.catching():
            drafts.revise_draft(member, character, form.edits(), names=form.names())
            if filled := request.POST.get("fill"):
                message = _fill(member, character, filled if filled in STEPS else "")
                return done(request, message, _step_url(member, id, filled))
            stays = request.POST.keys() & {"add", "predator", "stay"}
            step = (asked or "blood") if stays else request.POST.get("step", "")
            message = "" if step in STEPS else _("Saved. It is not submitted yet.")
            return done(request, message, _step_url(member, id, step))
    sheet = form.so_far
    every = steps(rules, character, sheet)
    step_now = next((x for x in every if x.slug == asked), every[0])
    return show(
        request,
        "drafts/dots.html" + ("#counts" if is_htmx(request) else ""),
        200 if is_htmx(request) else None,
        character=character,
        form=form,
        steps=every,
        step=step_now,
        following=next(iter(every[every.index(step_now) + 1 :]), None),
        in_clan=clan_disciplines(rules, sheet.clan),
        highest_pick=1 if sheet.creature == "ghoul" else rules.ruleset.creation.discipline_dots,
        note=buyer.draft.note,
        is_mine=character.is_played_by(member),
        **form.parted(step_now.slug),
        **(predator_step(rules, sheet) if step_now.slug == "predator" else {}),
    )


@page()
def review(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    if not character.is_unapproved:
        return redirect(to(member, "sheet", character.rewrite_of_id or id))
    buyer = DraftBuyer(member.rules, character)
    if _as_left(member, buyer):
        return done(request, _("Here is where you left off."), to(member, "draft-dots", id))
    return show(
        request,
        "drafts/draft.html",
        character=character,
        buyer=buyer,
        balance=buyer.balance,
        summary=buyer.summary,
        flags=buyer.flags_to(member),
        changes=buyer.changes(member),
        rewritten=buyer.rewritten(member.is_storyteller),
        steps=steps(member.rules, character, character.sheet),
        layout=lay_out(member.rules, character, buyer.sheet),
        ties=ties_of(member, character) if character.domitor_id else None,
        is_mine=character.is_played_by(member),
    )


@button()
def decide(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    character = open_character(member, id)
    data = cleaned(ReasonForm(request.POST))
    shown = request.POST.get("shown")
    match request.POST.get("do", "").split(":", 2):
        case ["submit"]:
            drafts.submit_draft(member, character, shown)
            message = _("Sent to the storytellers.")
        case ["fill"]:
            message = _fill(member, character)
        case ["clear"]:
            drafts.clear_draft(member, character, shown)
            message = _("The dots are cleared. The name, clan and story are kept.")
        case ["return"]:
            drafts.return_draft(member, character, data["reason"], shown)
            message = _("It is a draft again.")
        case ["approve"]:
            drafts.approve_draft(member, character, data["override"], shown)
            message = _("Approved for play.")
        case ["discard"]:
            drafts.discard_draft(member, character, data["reason"], shown)
            return done(request, _("Discarded."), to(member, "home"))
        case ["unspend", rating, trait] if rating.isdecimal() and len(rating) < 4:
            drafts.unspend_starting_xp(member, character, trait, int(rating))
            message = _("Removed.")
        case _unknown:
            raise BadRequest
    return done(request, message, to(member, "draft", id))


@button()
def rebuild(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    """A player's own rewrite of a ready-made character."""
    character = open_character(member, id)
    begun = character.rewrites.filter(status__in=UNAPPROVED).first()
    if not (begun or character.may_rebuild):
        raise Conflict(_("Only a storyteller can allow this character a rewrite now."))
    draft = begun or drafts.allow_rewrite(member, character)
    message = _("Change whatever you like. You play on as you are until a storyteller approves it.")
    return done(request, message, to(member, "draft", draft.id))


@button(Role.STORYTELLER)
def rewrite(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    draft = drafts.allow_rewrite(member, Character(pk=id))
    message = _("The rewrite is open. The old sheet stays in play until you approve the new one.")
    return done(request, message, to(member, "draft", draft.id))
