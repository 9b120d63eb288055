"""The blood bonds that an import would bring. Each step of a bond is one confirmed drink."""

from django.utils.translation import gettext as _

from disciplines.queries.evidence import bonds
from exchange.queries.plan import Plan, PlannedBond, Steps
from rulebook.core.words import fold
from rulebook.learning.checks import THRALL_DRINKS


def plan_bonds(plan: Plan, here: Steps) -> None:
    reading = plan.reading
    given = [(x, bond) for x in plan.steps if x.incoming for bond in x.incoming.bonds]
    drunk = bonds({step.character.pk for step, _bond in given}) if given else {}
    for step, bond in given:
        donor = here[fold(bond.donor)][0]
        pair = (step.character.pk, donor.character.pk)
        names = {"name": step.character.name, "donor": donor.character.name}
        drinks = bond.drinks
        if drinks is None and not drunk.get(pair):
            options = {str(n): _("Drinks: %(n)d") % {"n": n} for n in range(THRALL_DRINKS, 0, -1)}
            case = _("%(name)s is bound to %(donor)s, but the file does not say how far.")
            drinks = int(reading.ask("bond-drinks", case, options, **names))
        if (more := min(drinks or 0, THRALL_DRINKS) - drunk.get(pair, 0)) <= 0:
            continue
        knowing = reading.ask(
            "bonds",
            _("%(name)s is bound to %(donor)s, which the player of %(name)s will see."),
            {
                "secret": _("The donor’s player is not told, as of stolen blood"),
                "known": _("Both players know"),
            },
            **names,
        )
        drunk[pair] = drunk.get(pair, 0) + more
        plan.bonds.append(PlannedBond(step, donor, more, secret=knowing == "secret"))
