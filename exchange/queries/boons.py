"""The boons that an import would bring. Grapevine keeps each on the sheets of both its parties."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import replace

from django.utils.translation import gettext as _

from characters.models import Status
from chronicles.models import Member
from exchange.queries.plan import Plan, PlannedBoon, Steps
from exchange.reading.values import MAX_BOON_REASON, Reading
from rulebook.core.words import fold
from story.models import Boon

Debt = tuple[object, object, str]  # creditor, debtor and level


def _debt(boon: PlannedBoon) -> Debt:
    return boon.creditor.character.pk, boon.debtor.character.pk, boon.read.level


def _in_the_file(plan: Plan, here: Steps) -> tuple[dict[str, PlannedBoon], set[str]]:
    """By fingerprint, and the fingerprints of those that both sheets have word for word."""
    found: dict[str, PlannedBoon] = {}
    on_both = set()
    for step in plan.steps:
        times = Counter[str]()
        for boon in step.incoming.boons if step.incoming else ():
            partner = here[fold(boon.partner)][0]
            creditor, debtor = (partner, step) if boon.owes else (step, partner)
            names = (fold(x.character.name) for x in (creditor, debtor))
            facts = repr((*names, boon.level, boon.day, boon.reason))
            times[facts] += 1
            fingerprint = hashlib.sha256(f"{facts}{times[facts]}".encode()).hexdigest()
            if fingerprint in found:
                on_both.add(fingerprint)
            found[fingerprint] = PlannedBoon(creditor, debtor, boon)
    return found, on_both


def _is_one_debt(reading: Reading, boon: PlannedBoon, case: str) -> bool:
    answer = reading.ask(
        "boons",
        case,
        {"same": _("It is one debt"), "new": _("They are two debts")},
        debtor=boon.debtor.character.name,
        creditor=boon.creditor.character.name,
        level=boon.read.level,
    )
    return answer == "same"


def _mirrors(reading: Reading, boons: dict[str, PlannedBoon]) -> dict[str, str]:
    """For each debtor's record, the creditor's record of the same debt."""
    credits = defaultdict[Debt, list[str]](list)
    for fingerprint, boon in boons.items():
        if not boon.read.owes:
            credits[_debt(boon)].append(fingerprint)
    debts = {fingerprint: boon for fingerprint, boon in boons.items() if boon.read.owes}
    mirrors = {}
    for fingerprint, boon in debts.items():
        theirs = credits[_debt(boon)]
        if same_day := next((x for x in theirs if boons[x].read.at == boon.read.at), None):
            mirrors[fingerprint] = same_day
            theirs.remove(same_day)
    case = _("%(debtor)s owes %(creditor)s a %(level)s boon, with another date on each sheet.")
    for fingerprint, boon in debts.items():
        theirs = credits[_debt(boon)]
        if theirs and fingerprint not in mirrors and _is_one_debt(reading, boon, case):
            mirrors[fingerprint] = theirs.pop(0)
    return mirrors


def plan_boons(member: Member, plan: Plan, here: Steps) -> None:
    boons, on_both = _in_the_file(plan, here)
    if not boons:
        return
    imported = Boon.objects.visible_to(member).exclude(fingerprint="")
    imported = imported.exclude(debtor__status=Status.WITHDRAWN)
    imported = imported.exclude(creditor__status=Status.WITHDRAWN)
    earlier = list(imported.values_list("fingerprint", "creditor", "debtor", "level", "created_at"))
    known = {row[0] for row in earlier}
    # What an earlier file gave in other words, perhaps from the other party's sheet.
    unmatched = Counter[tuple[object, ...]](row[1:] for row in earlier if row[0] not in boons)
    one_sided = {x: boon for x, boon in boons.items() if x not in on_both}
    for debtors, creditors in _mirrors(plan.reading, one_sided).items():
        hers = boons[debtors]
        theirs = boons.pop(creditors)
        reasons = dict.fromkeys(filter(None, (hers.read.reason, theirs.read.reason)))
        read = replace(hers.read, reason=" / ".join(reasons)[:MAX_BOON_REASON])
        boons[debtors] = replace(hers, read=read)
        if creditors in known:
            known.add(debtors)
    case = _("%(debtor)s owes %(creditor)s a %(level)s boon of that date already, in other words.")
    for fingerprint, boon in boons.items():
        if fingerprint in known:
            continue
        if unmatched[like := (*_debt(boon), boon.read.at)] and _is_one_debt(
            plan.reading, boon, case
        ):
            unmatched[like] -= 1
        else:
            plan.boons[fingerprint] = boon
    if plan.boons:
        message = _("Boons to import, whose descriptions players can read: %(n)d.")
        plan.reading.warn(message, n=len(plan.boons))
