"""Requests and drinks as one member may read them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.models import Character
from characters.models.character import Ownership
from characters.queries.ledger import balances
from chronicles.models import Member
from disciplines.models import Drink, Request
from disciplines.queries import summaries
from disciplines.queries.buyer import obstacles, pending_of
from rulebook.character.sheet import trait_name
from rulebook.core.refusals import Flag, Refusal
from rulebook.core.xp import number
from rulebook.rulesets.remarks import translated

RELATED = ("character", "period", "teacher", "teacher__player", "drink", "drink__donor")


def absence(member: Member, character: Character) -> str:
    """For a storyteller: why no player will answer for this teacher or donor."""
    if not member.is_storyteller:
        return ""
    if not character.is_active:
        return character.get_status_display().lower()
    return "" if character.ownership == Ownership.PLAYED else character.ownership.label.lower()


def checklist(member: Member, request: Request) -> list[tuple[bool, str]]:
    """Each requirement of the request, and whether it is met."""
    terms = request.terms
    rules = member.rules
    price = _("%(cost)s XP") % {"cost": number(terms.cost)}
    if terms.times > 1 and terms.rate:
        price += f" = {terms.times} × {number(terms.rate)}"
    kinds = {"in_clan": _("in-clan"), "out_of_clan": _("out-of-clan"), "caitiff": _("caitiff")}
    if terms.price in kinds:
        price += f", {kinds[terms.price]}"
    found = [(True, price)]
    if terms.actions:
        text = ngettext("%(n)d action, %(period)s", "%(n)d actions, %(period)s", terms.actions)
        text = text if request.period else _("No period was open")
        found.append((bool(request.period), text % {"n": terms.actions, "period": request.period}))
    if terms.resonance:
        blood = translated(rules.ruleset.resonances[terms.resonance])
        found.append((request.resonance == terms.resonance, blood))
    if request.drink:
        found.append(
            (True, _("A drink from %(who)s") % {"who": request.drink.donor.name_for(member)})
        )
    elif terms.drink:
        found.append((False, _("No drink")))
    if request.teacher:
        agreed = bool(request.consented_by_id)
        text = _("%(who)s agreed to teach") if agreed else _("%(who)s has not agreed to teach")
        who = request.teacher.name_for(member)
        if request.is_pending and (why := absence(member, request.teacher)):
            who = f"{who} ({why})"
        found.append((agreed, text % {"who": who}))
    elif terms.teacher:
        found.append((False, _("No teacher")))
    return found


@dataclass(frozen=True)
class Case:
    request: Request
    label: str
    checklist: list[tuple[bool, str]]
    obstacles: list[Refusal]  # for a storyteller, while it waits
    flags: list[Flag]

    @property
    def in_turn(self) -> bool:
        """Whether it waits only for earlier requests to be approved."""
        return all(x.code == "earlier-request-pending" for x in self.obstacles)

    @property
    def is_routine(self) -> bool:
        """Whether it may be approved along with others."""
        return self.in_turn and not self.flags

    @property
    def summary(self) -> list[str]:
        remarks = [*self.obstacles, *self.flags]
        return list(summaries.of_request(bool(self.request.consented_by_id), remarks))


def cases(member: Member, requests: Iterable[Request]) -> list[Case]:
    requests = list(requests)
    waiting = {x.character for x in requests if x.is_pending and member.is_storyteller}
    funds = balances(waiting)
    pending = defaultdict(list)
    for request in pending_of([x.pk for x in waiting]):
        pending[request.character_id].append(request)
    return [
        Case(
            x,
            x.label(member.rules),
            checklist(member, x),
            obstacles(member, x, pending[x.character_id], funds[x.character_id].unspent)
            if x.is_pending and member.is_storyteller
            else [],
            x.flags(member.rules),
        )
        for x in requests
    ]


def lesson(member: Member, request: Request) -> dict[str, object]:
    """All that a teacher's player is told."""
    return {
        "id": request.id,
        "learner": request.character.name,
        "teacher": request.teacher,
        "subject": trait_name(member.rules, request.trait),
        "is_pending": request.is_pending,
    }


def lessons_given(member: Member, teacher: Character) -> list[dict[str, object]]:
    """The latest agreed lessons. For a learner whom the member may not know of, only the period."""
    given = list(teacher.lessons.agreed().select_related("character", "period").reverse()[:20])
    told = Request.objects.known_to(member).filter(pk__in=[x.pk for x in given])
    return [(lesson(member, x) if x in told else {}) | {"period": x.period} for x in given]


def bonds(drinkers: Iterable[UUID]) -> dict[tuple[UUID, UUID], int]:
    """Confirmed drinks, by drinker and donor."""
    drunk = Drink.objects.confirmed().filter(drinker__in=drinkers).order_by()
    return {(a, b): n for a, b, n in drunk.values_list("drinker", "donor").annotate(Count("pk"))}


@dataclass(frozen=True)
class KnownDrink:
    drink: Drink
    donor: str
    discipline: str
    bond: int | None  # for the drinker and storytellers
    unused: bool

    @property
    def summary(self) -> list[str]:
        return list(summaries.of_drink(self.drink, self.bond))


def known_drinks(member: Member, drinks: Iterable[Drink]) -> list[KnownDrink]:
    drinks = list(drinks)
    if not drinks:
        return []
    theirs = [x for x in drinks if x.drinker.is_open_to(member)]
    drinkers = {x.drinker_id for x in theirs}
    counts = bonds(drinkers)
    unused = Drink.objects.unused().filter(pk__in=[x.pk for x in theirs if x.discipline])
    spare = set(unused.values_list("pk", flat=True))
    return [
        KnownDrink(
            x,
            x.donor.name_for(member),
            trait_name(member.rules, f"discipline:{x.discipline}") if x.discipline else "",
            counts.get((x.drinker_id, x.donor_id), 0) if x.drinker_id in drinkers else None,
            x.pk in spare,
        )
        for x in drinks
    ]
