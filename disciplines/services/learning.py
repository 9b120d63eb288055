"""A request's life: logged, then approved, rejected or withdrawn, and perhaps undone."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Hold, Kind
from characters.queries.ledger import balance
from characters.services import journal
from chronicles.core.errors import Conflict, Refused
from chronicles.core.services import Overruling, enforce, reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from disciplines.models import Request
from disciplines.queries import summaries
from disciplines.queries.budget import budget_for
from disciplines.queries.buyer import Buyer, obstacles, pending_for
from disciplines.services import notifications
from disciplines.services.corrections import check_not_rewritten, resting_on_entry
from disciplines.services.deciding import already_decided, check_undecided, decide, note_overruling
from rulebook.character.sheet import highest
from rulebook.learning import checks
from rulebook.learning.prices import Purchase, Terms
from rulebook.learning.requests import project, resting_on

MAX_PENDING = 50


def new_request(
    member: Member, character: Character, purchase: Purchase, terms: Terms, **evidence: Any
) -> Request:
    return Request(
        chronicle_id=member.chronicle_id,
        character=character,
        number=character.requests.count() + 1,
        by=member,
        trait=purchase.trait,
        name=purchase.name,
        power=purchase.power,
        facts=asdict(terms),
        actions=terms.actions,
        **evidence,
    )


@service(Role.PLAYER)
def log_learning(
    member: Member,
    character: Character,
    purchase: Purchase,
    resonance: str = "",
    teacher: Character | None = None,
    override: str = "",
    shown: str | None = None,
) -> Request:
    """Holds the XP, the actions and the drink, and fixes the price."""
    rules = member.rules
    visible = Character.objects.visible_to(member)
    character = reload_visible(visible, character)
    teacher = teacher and reload_visible(visible, teacher)
    if not character.is_open_to(member):
        raise PermissionDenied
    journal.refuse_visitor(character)
    if teacher == character:
        raise ValidationError({"teacher": _("Choose somebody other than the learner.")})
    if resonance and rules.ruleset.resonances and resonance not in rules.ruleset.resonances:
        known = ", ".join(rules.ruleset.resonances)
        raise ValidationError({"resonance": _("Give one of: %(known)s.") % {"known": known}})
    buyer = Buyer(rules, character)
    if len(buyer.pending) >= MAX_PENDING:
        raise ValidationError(
            _("A character may have %(n)d requests waiting.") % {"n": MAX_PENDING}
        )

    purchase = buyer.own_spelling(purchase)
    terms = buyer.terms(purchase)
    check_shown(shown, summaries.of_purchase(rules, purchase, terms))
    broken = [
        *buyer.check(purchase),
        *buyer.check_means(purchase, resonance, teacher=teacher is not None),
    ]
    if teacher and terms.teacher:
        broken += checks.check_active(teacher.name, teacher.is_active)
    overruling = enforce(member, broken, override)
    if terms.rating > highest(purchase.trait):
        raise Refused(x for x in broken if x.code == "max-dots")  # no sheet can hold it
    journal.check_sheet(rules, checks.bought(rules, buyer.sheet, purchase))
    budget = budget_for(buyer.budgets, terms.actions)
    request = new_request(
        member,
        character,
        purchase,
        terms,
        period=budget and budget.period,
        resonance=resonance if rules.ruleset.resonances else "",
        drink=buyer.drinks.get(purchase.slug) if terms.drink else None,
        teacher=teacher if terms.teacher else None,
        hold=Hold.objects.create(character=character, xp=terms.cost),
    )
    note_overruling(request, overruling)
    request.save()
    notifications.request_logged(member, request)
    return request


def close_request(member: Member, request: Request, status: str, reason: str = "") -> None:
    hold = request.hold
    request.hold = None
    request.reason = reason
    decide(member, request, status)
    if hold:
        hold.delete()


def grant(member: Member, request: Request) -> Request:
    """The dot, its power and the ledger entry."""
    rules = member.rules
    character = request.character
    purchase = request.purchase
    if purchase.name:
        character.names = {purchase.trait: purchase.name} | character.names
        character.save(update_fields=["names"])
    changes = character.sheet.changes_to(
        checks.bought(rules, character.sheet, purchase, request.terms)
    )
    grants = sorted(changes.keys() - {purchase.trait, f"power:{purchase.power}"})  # a loresheet's
    entry = journal.NewEntry(
        member,
        character,
        Kind.PURCHASE,
        request.label(rules),
        Overruling(tuple(request.overruled), request.override),
        xp=-request.terms.cost,
        changes=changes,
        facts={"terms": request.facts} | ({"grants": grants} if grants else {}),
    )
    journal.write(rules, entry)
    request.entry_id = entry.id
    close_request(member, request, Request.Status.APPROVED)
    return request


@service(Role.STORYTELLER)
def approve_learning(
    member: Member, request: Request, override: str = "", shown: str | None = None
) -> Request:
    request = reload_visible(Request.objects.visible_to(member), request)
    check_undecided(request)
    character = request.character
    broken = obstacles(member, request, pending_for(character), balance(character).unspent)
    remarks = [*broken, *request.flags(member.rules)]
    check_shown(shown, summaries.of_request(bool(request.consented_by_id), remarks))
    note_overruling(request, enforce(member, broken, override))
    return grant(member, request)


@service(Role.STORYTELLER)
def approve_many(member: Member, ids: Iterable[UUID]) -> dict[Request, str]:
    """In the order of logging. Each maps to why it was left, or to nothing if it was approved."""
    outcomes = {}
    for request in Request.objects.visible_to(member).filter(pk__in=ids).order_by("number"):
        if flags := request.flags(member.rules):
            outcomes[request] = f"{flags[0].message} {_('Decide it on its own.')}"
            continue
        try:
            outcomes[approve_learning(member, request)] = ""
        except (Refused, Conflict) as error:
            outcomes[request] = str(error)
        except ValidationError as error:
            outcomes[request] = " ".join(error.messages)
    return outcomes


def send_back(member: Member, request: Request, status: str, reason: str = "") -> Request:
    """Closes it and the requests that depend on it, and releases what they held."""
    rules = member.rules
    pending = pending_for(request.character)
    earlier = [x.logged for x in pending if x.number < request.number]
    later = [x for x in pending if x.number > request.number]
    before = project(rules, request.character.sheet, earlier)
    rested = _("It depended on %(what)s.") % {"what": request.label(rules)}
    for index in resting_on(rules, before, request.logged, [x.logged for x in later]):
        close_request(member, later[index], status, rested)
    close_request(member, request, status, reason)
    return request


@service(Role.STORYTELLER)
def reject_learning(member: Member, request: Request, reason: str, override: str = "") -> Request:
    request = reload_visible(Request.objects.visible_to(member), request)
    check_undecided(request)
    own = checks.check_not_own(request.character.is_played_by(member))
    note_overruling(request, enforce(member, own, override))
    return send_back(member, request, Request.Status.REJECTED, required(reason))


@service(Role.PLAYER)
def withdraw_learning(member: Member, request: Request) -> Request:
    request = reload_visible(Request.objects.known_to(member), request)
    if not request.character.is_open_to(member):
        raise PermissionDenied
    check_undecided(request)
    return send_back(member, request, Request.Status.WITHDRAWN)


@service(Role.STORYTELLER)
def undo_learning(member: Member, request: Request, reason: str, override: str = "") -> Request:
    """Refunds the price that was paid, and frees the actions and the drink."""
    request = reload_visible(Request.objects.visible_to(member), request)
    if request.is_pending:
        raise Conflict(_("This has not been approved. Reject it instead."))
    if request.status != Request.Status.APPROVED or not request.entry:
        raise already_decided(request)
    rules = member.rules
    character = request.character
    reason = required(reason)
    check_not_rewritten(request.entry)
    broken = [
        *checks.check_not_own(character.is_played_by(member)),
        *resting_on_entry(member, request.entry),
    ]
    overruling = enforce(member, broken, override)
    why = _("%(what)s undone: %(why)s") % {"what": request.entry.reason, "why": reason}
    journal.write(rules, journal.reversal(member, request.entry, why, overruling))
    close_request(member, request, Request.Status.UNDONE, reason)
    return request
