"""The groups, boons, bonds and status that an import would bring."""

from collections import Counter

from django.utils.translation import gettext as _

from chronicles.models import Member
from exchange.queries.bonds import plan_bonds
from exchange.queries.boons import plan_boons
from exchange.queries.plan import Plan, Steps, Verdict
from exchange.reading.cells import short
from exchange.reading.values import ImportedCharacter, Reading
from rulebook.core.words import fold
from story.models import StatusRuling
from story.queries.groups import by_name, named_on_sheet


def mentioned(reading: Reading) -> set[str]:
    names = [boon.partner for x in reading.characters for boon in x.boons]
    names += [bond.donor for x in reading.characters for bond in x.bonds]
    names += [x for members in reading.groups.values() for x in members]
    return set(map(fold, names))


def set_aside_unplaced(reading: Reading, here: Steps) -> None:
    """Before the characters are placed: a boon or a bond that has no place here stays as text."""
    in_file = Counter(fold(x.name) for x in reading.characters)

    def is_placed(incoming: ImportedCharacter, other: str, text: str, why: str) -> bool:
        name = fold(other)
        if name != fold(incoming.name) and max(in_file[name], len(here.get(name, ()))) == 1:
            return True
        _keep_as_text(reading, incoming, text, why % {"name": short(other)})
        return False

    for incoming in reading.characters:
        for boon in incoming.boons:
            if not boon.level:
                why = _("A boon that is not trivial, minor, major or life")
                _keep_as_text(reading, incoming, boon.text, why)
        why = _("A boon with “%(name)s”, who is no one character here,")
        incoming.boons = [
            x for x in incoming.boons if x.level and is_placed(incoming, x.partner, x.text, why)
        ]
        why = _("A blood bond to “%(name)s”, who is no one character here,")
        incoming.bonds = [x for x in incoming.bonds if is_placed(incoming, x.donor, x.text, why)]


def _keep_as_text(reading: Reading, incoming: ImportedCharacter, text: str, which: str) -> None:
    incoming.secrets.append(text)
    reading.warn(_("%(which)s goes in the storytellers’ notes."), incoming.name, which=which)


def plan_court(member: Member, plan: Plan, here: Steps) -> None:
    _plan_groups(member, plan, here)
    plan_boons(member, plan, here)
    plan_bonds(plan, here)
    given = [x for x in plan.steps if x.incoming and (x.incoming.court_status or x.incoming.titles)]
    if given:  # what has been ruled here outranks any file
        rulings = StatusRuling.objects.filter(character__chronicle_id=member.chronicle_id)
        ruled = set(rulings.values_list("character", flat=True))
        plan.standings = [x for x in given if x.character.pk not in ruled]


def _plan_groups(member: Member, plan: Plan, here: Steps) -> None:
    reading = plan.reading
    known = by_name(member)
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
        if fold(name) not in known and not any(x.character.is_publicly_known for x in joining):
            reading.warn(
                _("A new group. It is secret, since all its members are hidden."), short(name)
            )
        elif fold(name) not in known:
            message = _("A new group, which players see unless you make it secret.")
            reading.warn(message, short(name))
        elif known[fold(name)].secret and joining:
            message = _("A secret group, whose members will be shown to: %(names)s.")
            reading.warn(message, short(name), names=", ".join(x.character.name for x in joining))
