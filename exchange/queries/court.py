"""The groups, boons and status that an import would bring."""

import hashlib
from collections import Counter
from collections.abc import Mapping

from django.utils.translation import gettext as _

from characters.models import Status
from characters.models.character import fold
from chronicles.models import Member
from exchange.queries.plan import Plan, PlannedBoon, Step, Verdict
from exchange.reading.cells import short
from exchange.reading.values import Reading
from story.models import Boon, StatusRuling
from story.queries.groups import by_name, named_on_sheet

Steps = Mapping[str, list[Step]]  # by folded name


def mentioned(reading: Reading) -> set[str]:
    partners = (boon.partner for x in reading.characters for boon in x.boons)
    return {*map(fold, partners), *(fold(x) for names in reading.groups.values() for x in names)}


def set_aside_boons(reading: Reading, here: Steps) -> None:
    """Before the characters are placed: a boon that has no place here stays as text."""
    in_file = Counter(fold(x.name) for x in reading.characters)
    for incoming in reading.characters:
        placed = []
        for boon in incoming.boons:
            name = fold(boon.partner)
            if not boon.level:
                why = _("A boon that is not trivial, minor, major or life")
            elif name == fold(incoming.name) or max(in_file[name], len(here.get(name, ()))) != 1:
                why = _("A boon with “%(name)s”, who is no one character here,")
                why %= {"name": short(boon.partner)}
            else:
                placed.append(boon)
                continue
            incoming.secrets.append(boon.text)
            reading.warn(_("%(which)s goes in the storytellers’ notes."), incoming.name, which=why)
        incoming.boons = placed


def plan_court(member: Member, plan: Plan, here: Steps) -> None:
    _plan_groups(member, plan, here)
    _plan_boons(member, plan, here)
    given = [x for x in plan.steps if x.incoming and (x.incoming.court_status or x.incoming.titles)]
    if given:  # what has been ruled here outranks any file
        rulings = StatusRuling.objects.filter(character__chronicle_id=member.chronicle_id)
        ruled = set(rulings.values_list("character", flat=True))
        plan.standings = [x for x in given if x.character.pk not in ruled]


def _plan_groups(member: Member, plan: Plan, here: Steps) -> None:
    reading, known = plan.reading, by_name(member)
    for step in plan.steps:
        if not (incoming := step.incoming):
            continue
        for kind, name in named_on_sheet(member.rules, incoming.sheet, incoming.details):
            # Somebody who is here already may have been taken out of a group since.
            if step.verdict in (Verdict.NEW, Verdict.REPLACED) or fold(name) not in known:
                plan.groups.setdefault((kind, name), []).append(step)
    for group, names in reading.groups.items():
        found = [here[name][0] for name in map(fold, names) if len(here.get(name, ())) == 1]
        plan.groups[group] = found
        if missing := len(names) - len(found):
            message = _(
                "Members whom the file gives by an id, or by a name that is not here: %(n)d. "
                "Add them on the group’s page."
            )
            reading.warn(message, group[1], n=missing)
    for (_kind, name), joining in plan.groups.items():
        if fold(name) not in known:
            message = _("A new group, which players see unless you make it secret.")
            reading.warn(message, short(name))
        elif known[fold(name)].secret and joining:
            message = _("A secret group, whose members will be shown to: %(names)s.")
            reading.warn(message, short(name), names=", ".join(x.character.name for x in joining))


def _plan_boons(member: Member, plan: Plan, here: Steps) -> None:
    """Grapevine keeps a boon on both of its parties, and the same file may come again."""
    for step in plan.steps:
        times = Counter[str]()
        for boon in step.incoming.boons if step.incoming else ():
            partner = here[fold(boon.partner)][0]
            creditor, debtor = (partner, step) if boon.owes else (step, partner)
            names = (fold(x.character.name) for x in (creditor, debtor))
            facts = repr((*names, boon.level, boon.day, boon.reason))
            times[facts] += 1
            fingerprint = hashlib.sha256(f"{facts}{times[facts]}".encode()).hexdigest()
            plan.boons[fingerprint] = PlannedBoon(creditor, debtor, boon)
    if plan.boons:
        earlier = Boon.objects.visible_to(member).exclude(debtor__status=Status.WITHDRAWN)
        earlier = earlier.exclude(creditor__status=Status.WITHDRAWN)
        for fingerprint in earlier.values_list("fingerprint", flat=True).iterator():
            plan.boons.pop(fingerprint, None)
    if plan.boons:
        message = _("Boons for the register, where players read their descriptions: %(n)d.")
        plan.reading.warn(message, n=len(plan.boons))
