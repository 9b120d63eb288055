"""“Fill in the rest for me”: completes a new sheet in a way that suits her clan.

It only adds. It takes nothing that the club has restricted, so an approver finds nothing to query.
A part that cannot be completed, as when she has too many dots already, is filled as far as it goes.
"""

from collections.abc import Callable, Sequence

from rulebook.character.sheet import Sheet
from rulebook.learning.filling import blood, lists, powers, ratings
from rulebook.learning.filling.chooser import Chooser
from rulebook.learning.prices import Purchase
from rulebook.rulesets.rules import Rules

# By step. The predator type comes early, since the lists are counted without its grants.
FILLERS: dict[str, tuple[Callable[[Chooser, Sheet], Sheet], ...]] = {
    "blood": (blood.generation, blood.choices),
    "predator": (blood.predator, lists.spheres),
    "attributes": (ratings.attributes,),
    "skills": (ratings.skills, ratings.specialties),
    "powers": (powers.disciplines, powers.rituals),
    "backgrounds": (lists.advantages, lists.spheres),
    "merits": (lists.merits, powers.of_thin_blood, lists.spheres),
}


def fill(rules: Rules, sheet: Sheet, step: str = "", purchases: Sequence[Purchase] = ()) -> Sheet:
    """One step, or all. What she has bought with starting XP, her `purchases`, stays allowed."""
    sheet = blood.with_a_clan(rules, sheet)
    chooser = Chooser(rules, sheet.clan, purchases)
    for name, fillers in FILLERS.items():
        for filler in fillers if step in ("", name) else ():
            sheet = filler(chooser, sheet)
    return sheet
