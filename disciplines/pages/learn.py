"""Spending XP: a dot, anything else, and the way to a power. A draft buys on the same pages."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from characters.pages.sheets import open_character
from chronicles.core.web.pages import done, page, posted, show, to
from chronicles.models import Member
from disciplines.forms.learning import PurchaseForm
from disciplines.queries import offers
from disciplines.queries.buyer import Prospects
from disciplines.queries.drafts import Making
from disciplines.services.drafts import spend_starting_xp
from disciplines.services.learning import log_learning
from rulebook.learning.planner import plan
from rulebook.learning.prices import RITUAL_KINDS, Purchase
from rulebook.learning.requests import label


def _shop(request: HttpRequest, member: Member, id: UUID) -> tuple[Prospects, PurchaseForm]:
    character = open_character(member, id)
    prospects = (Making if character.in_the_making else Prospects)(member.rules, character)
    return prospects, PurchaseForm(posted(request), member, character)


def _buy(
    request: HttpRequest, prospects: Prospects, form: PurchaseForm, after: str = ""
) -> HttpResponse | None:
    member, character, shown = form.member, prospects.character, request.POST.get("shown")
    if form.is_valid():
        with form.catching():
            if character.in_the_making:
                spend_starting_xp(member, character, form.purchase(), shown)
                return done(request, _("Added."), to(member, "draft", character.id))
            logged = log_learning(member, character, form.purchase(), **form.means(), shown=shown)
            message = _("Logged: %(what)s. It now waits for a storyteller.")
            after = after or to(member, "character-downtime", character.id)
            return done(request, message % {"what": logged.label(member.rules)}, after)
    return None


def _show(
    request: HttpRequest, template: str, prospects: Prospects, form: PurchaseForm, **context: Any
) -> HttpResponse:
    context |= {"prospects": prospects, "character": prospects.character, "form": form}
    return show(request, f"disciplines/{template}.html", None, **context)


def _next_step(prospects: Prospects, form: PurchaseForm, purchase: Purchase) -> dict[str, Any]:
    terms = prospects.terms(purchase)
    if terms.teacher:
        form.ask_for_a_teacher()
    lacks = form.refusals or prospects.lacks(purchase)
    needs_drink = any(x.code == "drink-needed" for x in lacks)
    drunk = prospects.character.drinks.filter(discipline=purchase.slug, status="pending")
    return {
        "drink_waits": needs_drink and drunk.exists(),
        "purchase": purchase,
        "terms": terms,
        "summary": offers.summary(prospects, purchase),
        "blood": prospects.rules.ruleset.resonances.get(terms.resonance),
        "refusals": lacks,
        "needs_drink": needs_drink,
        "may_log": form.member.is_storyteller or bool(form.refusals) or not lacks,
    }


@page()
def learn(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    prospects, form = _shop(request, member, id)
    if bought := _buy(request, prospects, form):
        return bought
    dots = offers.dot_offers(prospects)
    chosen = next((x for x in dots if x.purchase.slug == request.GET.get("discipline")), None)
    if not chosen:
        return _show(request, "learn", prospects, form, dots=dots)
    picks = offers.picks(prospects, chosen.purchase.slug)
    step = _next_step(prospects, form, chosen.purchase)
    if chosen.refusals and not form.refusals:
        step |= {"refusals": chosen.refusals, "may_log": member.is_storyteller}
    context = {
        "open_picks": [power for power, refusals in picks if not refusals],
        "closed_picks": [(power, refusals) for power, refusals in picks if refusals],
        "picked": request.POST.get("power") or request.GET.get("power"),
    }
    return _show(request, "learn", prospects, form, dots=dots, chosen=chosen, **step, **context)


@page()
def spend(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    prospects, form = _shop(request, member, id)
    if bought := _buy(request, prospects, form):
        return bought
    kinds = offers.kinds_for_sale(prospects)
    kind = asked if (asked := request.GET.get("kind", "")) in kinds else "attribute"
    context: dict[str, Any] = {
        "kinds": kinds,
        "kind": kind,
        "offers": offers.trait_offers(prospects, kind),
    }
    if kind in member.rules.ruleset.named_kinds:
        new = Purchase(f"{kind}:")
        context |= {
            "new": prospects.terms(new),
            "summary": offers.summary(prospects, new),
            "by_level": kind in RITUAL_KINDS,
        }
    traits = [kind, *(x.purchase.trait for x in context["offers"])]
    context["on_offer"] = request.POST.get("trait") in traits
    return _show(request, "spend", prospects, form, refusals=form.refusals, **context)


@page()
def planner(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    prospects, form = _shop(request, member, id)
    if bought := _buy(request, prospects, form, after=request.get_full_path()):
        return bought
    rules, context = member.rules, {}
    if goal := rules.powers.get(request.GET.get("power", "")):
        found = plan(rules, prospects.sheet, goal)
        bloods = rules.ruleset.resonances
        context = {
            "plan": found,
            "steps": [
                (label(rules, x.purchase, x.terms.rating), x, bloods.get(x.terms.resonance))
                for x in found.steps
            ],
            "periods": found.periods(rules.house.actions),
            "hunts": Counter(bloods[slug] for slug in found.resonances).items(),
            "drinks": Counter(rules.disciplines[slug].name for slug in found.drinks).items(),
            "teachers": [rules.disciplines[slug].name for slug in found.teachers],
            **(_next_step(prospects, form, found.steps[0].purchase) if found.steps else {}),
        }
    return _show(request, "plan", prospects, form, groups=offers.goals(rules), goal=goal, **context)
