"""The cheapest legal way to a power or a listed trait. It reads one sheet, so reveals no other."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from rulebook.character import needs
from rulebook.character.sheet import Sheet, kind_of, knows, slug_of
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _, slugify
from rulebook.learning import listed, slots
from rulebook.learning.checks import bought, check_dot, check_power
from rulebook.learning.legality import check_buying
from rulebook.learning.prices import RITUAL_KINDS, Purchase, Terms, is_for_sale, new_rating, terms
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

MAX_TRIED = 2000  # sheets; a chronicle's own prerequisites could otherwise branch without end
MAX_DEPTH = 5  # of prerequisites that have prerequisites


@dataclass(frozen=True)
class Step:
    purchase: Purchase
    terms: Terms
    any_pick: bool = False  # only the dot matters, and the power is a suggestion


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...] = ()
    refusals: tuple[Refusal, ...] = ()  # why there is no way

    @property
    def cost(self) -> int:
        return sum(step.terms.cost for step in self.steps)

    @property
    def actions(self) -> int:
        return sum(step.terms.actions for step in self.steps)

    @property
    def drinks(self) -> list[str]:
        return [step.purchase.slug for step in self.steps if step.terms.drink]

    @property
    def teachers(self) -> list[str]:
        return [step.purchase.slug for step in self.steps if step.terms.teacher]

    @property
    def resonances(self) -> list[str]:
        return [step.terms.resonance for step in self.steps if step.terms.resonance]

    def periods(self, budget: int) -> int | None:
        """With `budget` actions in each. None if some step takes more than that."""
        periods = 0
        left = 0
        for needed in (step.terms.actions for step in self.steps):
            if needed > budget:
                return None
            if needed > left:
                periods = periods + 1
                left = budget
            left -= needed
        return periods


def plan(rules: Rules, sheet: Sheet, goal: Power) -> Plan:
    """Dijkstra's search over sheets, by XP and then by actions."""
    if knows(rules, sheet, goal):
        message = _("%(power)s is already known, or on its way.")
        return Plan(refusals=(refuse("power-known", message, power=goal.name),))
    useful = [goal, *(rules.powers[slug] for slug in sorted(rules.leading_to(goal)))]
    disciplines = list(dict.fromkeys(slug for power in useful for slug in power.disciplines))
    order = count()
    tried = set[tuple[int, ...]]()
    waiting = [(0, 0, 0, next(order), sheet, Plan())]
    while waiting and len(tried) < MAX_TRIED:
        *_rank, now, so_far = heapq.heappop(waiting)
        if knows(rules, now, goal):
            return so_far
        progress = (*map(now.dots, disciplines), *(knows(rules, now, x) for x in useful))
        if progress in tried:
            continue
        tried.add(progress)
        for step in _next_steps(rules, now, useful, disciplines):
            longer = Plan((*so_far.steps, step))
            rank = (longer.cost, longer.actions, len(longer.steps), next(order))
            heapq.heappush(waiting, (*rank, bought(rules, now, step.purchase), longer))
    return Plan(refusals=tuple(dict.fromkeys(_why_not(rules, sheet, goal))))


def _next_steps(
    rules: Rules, sheet: Sheet, useful: list[Power], disciplines: list[str]
) -> Iterator[Step]:
    def legal(purchase: Purchase) -> bool:
        return not check_buying(rules, sheet, purchase)

    wanted = [Purchase(f"power:{power.slug}") for power in useful]
    if rules.ruleset.picks_powers:
        ways = [way for power in useful for way in slots.ways_to_pick(rules, power)]
        wanted += [Purchase(f"discipline:{x.discipline}", x.slug) for x in ways if x.discipline]
    else:
        wanted += [Purchase(f"discipline:{slug}") for slug in disciplines]
    yield from (Step(x, terms(rules, sheet, x)) for x in filter(legal, wanted))

    for slug in disciplines if rules.ruleset.picks_powers else ():
        others = (x for x in rules.powers_of(slug) if x not in useful)
        picks = (Purchase(f"discipline:{slug}", power.slug) for power in others)
        if pick := next(filter(legal, picks), None):
            yield Step(pick, terms(rules, sheet, pick), any_pick=True)


def _why_not(rules: Rules, sheet: Sheet, goal: Power) -> list[Refusal]:
    needed = [x for x in goal.disciplines if x == goal.discipline or sheet.dots(x) < 5]
    found = [x for slug in needed for x in check_dot(rules, sheet, rules.disciplines[slug])]
    found += check_power(rules, sheet, goal, dots=5)
    if not found:
        found += check_buying(rules, sheet, Purchase(f"power:{goal.slug}"))
    return found


def plan_trait(rules: Rules, sheet: Sheet, trait: str, dots: int = 0, depth: int = 0) -> Plan:
    """To so many dots, or to the next rating. Each prerequisite is met in its cheapest way."""
    if kind_of(trait) == "power":
        return plan(rules, sheet, rules.powers[slug_of(trait)])
    purchase = Purchase(listed.as_held(rules, sheet, trait))
    steps = list[Step]()
    dots = dots if dots > sheet.rating(purchase.trait) else sheet.rating(purchase.trait) + 1
    while sheet.rating(purchase.trait) < dots:
        for need in _needs(rules, sheet, purchase) if depth < MAX_DEPTH else ():
            first = _meet(rules, sheet, need, depth + 1) if _lacks(rules, sheet, need) else Plan()
            for step in first.steps:
                steps.append(step)
                sheet = bought(rules, sheet, step.purchase)
        options = [purchase]
        if purchase.kind == "discipline" and rules.ruleset.picks_powers:
            options = [Purchase(trait, x.slug) for x in rules.powers_of(purchase.slug)] or options
        pick = next((x for x in options if not check_buying(rules, sheet, x)), None)
        if not pick:
            return Plan(refusals=tuple(check_buying(rules, sheet, options[0])))
        steps.append(Step(pick, terms(rules, sheet, pick), any_pick=bool(pick.power)))
        sheet = bought(rules, sheet, pick)
    return Plan(tuple(steps))


def _needs(rules: Rules, sheet: Sheet, purchase: Purchase) -> list[needs.Need]:
    entry = rules.traits.entry(purchase.trait)
    rating = new_rating(rules, sheet, purchase)
    found = listed.needs_of(entry, rating, at_creation=False) if entry else []
    if purchase.kind in RITUAL_KINDS:  # last, since a power that it needs brings a dot
        arts = (x.slug for x in rules.disciplines.values() if x.rites == purchase.kind)
        found.append(needs.Need("", tuple(needs.Term(slug, least=rating) for slug in arts)))
    return found


def _lacks(rules: Rules, sheet: Sheet, need: needs.Need) -> bool:
    return needs.is_met(rules, sheet, need) is False


def _meet(rules: Rules, sheet: Sheet, need: needs.Need, depth: int) -> Plan:
    """An empty plan where XP cannot meet it."""
    ways = []
    for term in (x for x in need.terms if x.most is None):
        held = sorted(needs.bearing(rules, sheet.traits, term), key=sheet.rating)[-1:]
        new = ["-".join(filter(None, (x, slugify(term.label)))) for x in rules.named(term.name)]
        for trait in (held or new)[:1]:
            if is_for_sale(rules, trait) and kind_of(trait) != "specialty":
                ways.append(plan_trait(rules, sheet, trait, term.least, depth))
    return min((x for x in ways if x.steps), key=lambda x: (x.cost, x.actions), default=Plan())
