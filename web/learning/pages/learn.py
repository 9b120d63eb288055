"""Spending XP: a dot, anything else, and the way to a power. A draft buys on the same pages."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from chronicles.core.links import to
from chronicles.models import Member
from disciplines.queries import offers
from disciplines.queries.buyer import Buyer
from disciplines.queries.drafts import DraftBuyer
from disciplines.services.drafts import spend_starting_xp
from disciplines.services.learning import log_learning
from rulebook.core.words import title
from rulebook.learning.listed import open_to_a_specialty
from rulebook.learning.planner import plan_trait
from rulebook.learning.prices import RITUAL_KINDS, Purchase, is_for_sale
from rulebook.learning.requests import label
from rulebook.rulesets.catalogue import Listing
from rulebook.rulesets.remarks import translated
from web.common.pages import done, page, posted, show
from web.common.paging import paged
from web.learning.forms.learning import PurchaseForm
from web.sheets.pages.sheets import open_character


def _buyer_and_form(request: HttpRequest, member: Member, id: UUID) -> tuple[Buyer, PurchaseForm]:
    character = open_character(member, id)
    buyer = (DraftBuyer if character.is_unapproved else Buyer)(member.rules, character)
    return buyer, PurchaseForm(posted(request), member, character)


def _buy(
    request: HttpRequest, buyer: Buyer, form: PurchaseForm, after: str = ""
) -> HttpResponse | None:
    member = form.member
    character = buyer.character
    shown = request.POST.get("shown")
    if form.is_valid():
        with form.catching():
            if character.is_unapproved:
                spend_starting_xp(member, character, form.purchase(), shown)
                return done(request, _("Added."), to(member, "draft", character.id))
            logged = log_learning(member, character, form.purchase(), **form.means(), shown=shown)
            message = _("Requested: %(what)s. It now waits for a storyteller.")
            after = after or to(member, "character-downtime", character.id)
            return done(request, message % {"what": logged.label(member.rules)}, after)
    return None


def _sells_dots(member: Member, buyer: Buyer) -> bool:
    """Only vampires learn them, though for a character in play a storyteller may overrule that."""
    may_overrule = member.is_storyteller and not buyer.character.is_unapproved
    return buyer.character.creature == "vampire" or may_overrule


def _show(
    request: HttpRequest, template: str, buyer: Buyer, form: PurchaseForm, **context: Any
) -> HttpResponse:
    context |= {"buyer": buyer, "character": buyer.character, "form": form}
    context["sells_dots"] = _sells_dots(form.member, buyer)
    return show(request, f"learning/{template}.html", None, **context)


def _next_step(buyer: Buyer, form: PurchaseForm, purchase: Purchase) -> dict[str, Any]:
    terms = buyer.terms(purchase)
    if terms.teacher:
        form.ask_for_a_teacher()
    lacks = form.refusals or buyer.lacks(purchase)
    needs_drink = any(x.code == "drink-needed" for x in lacks)
    drunk = buyer.character.drinks.filter(discipline=purchase.slug, status="pending")
    return {
        "drink_waits": needs_drink and drunk.exists(),
        "purchase": purchase,
        "terms": terms,
        "summary": offers.summary(buyer, purchase),
        "blood": translated(buyer.rules.ruleset.resonances.get(terms.resonance, "")),
        "refusals": lacks,
        "flags": buyer.flags_for(purchase),
        "needs_drink": needs_drink,
        "may_log": form.member.is_storyteller or bool(form.refusals) or not lacks,
    }


@page()
def learn(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    buyer, form = _buyer_and_form(request, member, id)
    if bought := _buy(request, buyer, form):
        return bought
    if not (form.is_bound or _sells_dots(member, buyer)):
        query = "?kind=power" if buyer.buys_single_powers else ""
        return redirect(to(member, "spend", id) + query)
    dots = offers.dot_offers(buyer)
    chosen = next((x for x in dots if x.purchase.slug == request.GET.get("discipline")), None)
    if not chosen:
        return _show(request, "learn", buyer, form, dots=dots)
    picks = offers.picks(buyer, chosen.purchase.slug)
    step = _next_step(buyer, form, chosen.purchase)
    if chosen.refusals and not form.refusals:
        step |= {"refusals": chosen.refusals, "may_log": member.is_storyteller}
    context = {
        "open_picks": [power for power, refusals in picks if not refusals],
        "closed_picks": [(power, refusals) for power, refusals in picks if refusals],
        "picked": request.POST.get("power") or request.GET.get("power"),
    }
    return _show(request, "learn", buyer, form, dots=dots, chosen=chosen, **step, **context)


def _to_its_own_price(
    request: HttpRequest, buyer: Buyer, form: PurchaseForm
) -> HttpResponse | None:
    """A name typed as off the list may be on it, or on her sheet, and so have another price."""
    kind = form.cleaned_data["trait"] if form.is_valid() else ""
    if kind not in buyer.rules.ruleset.named_kinds:
        return None
    with form.catching():
        purchase = buyer.own_spelling(form.purchase())
        if offers.summary(buyer, purchase) == offers.summary(buyer, Purchase(f"{kind}:")):
            return None
        if refusals := buyer.check(purchase):
            raise ValidationError([x.message for x in refusals])
        entry = buyer.rules.traits.entry(purchase.trait)
        name = entry.name if entry else buyer.character.trait_name(buyer.rules, purchase.trait)
        message = _("%(name)s is on the list, at its own price. Buy it here.") % {"name": name}
        query = urlencode({"kind": buyer.rules.traits.kind(purchase.trait), "q": name})
        messages.info(request, message)
        return redirect(f"{request.path}?{query}")
    return None


@page()
def spend(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    buyer, form = _buyer_and_form(request, member, id)
    if "shown" in request.POST and (listed := _to_its_own_price(request, buyer, form)):
        return listed
    if bought := _buy(request, buyer, form):
        return bought
    kinds = offers.kinds_for_sale(buyer)
    ruleset = member.rules.ruleset
    kind = asked if (asked := request.GET.get("kind", "")) in kinds else "attribute"
    context: dict[str, Any] = {
        "kinds": kinds,
        "kind": kind,
        "offers": paged(request, offers.trait_offers(buyer, kind, request.GET.get("q", "")), 30),
        "spheres": [x.name for x in member.rules.traits.of_kind("sphere") if x.is_offered],
    }
    if kind == "specialty":
        skills = ruleset.specialised_skills or ruleset.skill_slugs
        allowed = (
            skills if member.is_storyteller else open_to_a_specialty(member.rules, buyer.sheet)
        )
        context["specialised"] = sorted(map(title, skills))
        context["skills"] = sorted(map(title, allowed))
    if kind in ruleset.named_kinds:
        new = Purchase(f"{kind}:")
        context |= {
            "new": buyer.terms(new),
            "summary": offers.summary(buyer, new),
            "by_level": kind in RITUAL_KINDS,
        }
    traits = [kind, *(x.purchase.trait for x in context["offers"])]
    context["on_offer"] = request.POST.get("trait") in traits
    return _show(request, "spend", buyer, form, refusals=form.refusals, **context)


@page()
def planner(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    buyer, form = _buyer_and_form(request, member, id)
    if bought := _buy(request, buyer, form, after=request.get_full_path()):
        return bought
    rules = member.rules
    context = {}
    asked = request.GET.get("power", "")  # a power's slug, or a listed trait
    trait = asked if asked in rules.traits else f"power:{asked}"
    goal = rules.traits.get(asked) or rules.powers.get(asked)
    if goal and is_for_sale(rules, trait):
        found = plan_trait(rules, buyer.sheet, trait)
        bloods = {slug: translated(name) for slug, name in rules.ruleset.resonances.items()}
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
            **(_next_step(buyer, form, found.steps[0].purchase) if found.steps else {}),
        }
    offered: dict[str, Sequence[Listing]] = {**offers.goals(rules), **offers.trait_goals(rules)}
    groups = [
        (name, tuple(goals), asked if any(x is goal for x in goals) else "")
        for name, goals in offered.items()
        if goals
    ]
    return _show(request, "plan", buyer, form, groups=groups, goal=goal, **context)
