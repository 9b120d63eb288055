"""What settings and house rules are called, on their forms and in the chronicle's log."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

NAMES = {
    "name": _("Name"),
    "time_zone": _("Time zone"),
    "latitude": _("Latitude"),
    "longitude": _("Longitude"),
    "actions": _("Downtime actions in a period"),
    "action_kinds": _("Kinds of downtime action"),
    "starting_xp": _("Starting XP"),
    "monthly_xp_cap": _("Monthly XP cap"),
    "carry_over": _("XP that passes from a dead character to the player’s next"),
    "ready_made": _("New players may take a ready-made character, with no approval"),
    "lowest_generation": _("Lowest starting generation"),
    "highest_generation": _("Highest starting generation"),
    "boundary_miles": _("The game’s boundary, in miles"),
    "dawn_hour": _("Hour of dawn"),
    "rouse_success_chance": _("Chance of passing a Rouse check"),
    "equal_pools": _("A tie between equal pools goes to"),
    "critical": _("A won throw is critical"),
    "clash_by": _("A Clash of Wills is settled by"),
    "frenzy_difficulty": _("Usual difficulty of frenzy"),
    "tally_rouse_checks": _("In combat, tally Rouse checks for one throw at the turn’s end"),
    "tally_lost_on_tie": _("A tie adds Hunger too, after this many Rouse checks"),
    "amalgam_slot": _("An amalgam is picked with a dot of"),
    "lesson_is_extra_action": _("A lesson costs the learner an action on top of the feeding"),
    "signature_needs_teacher": _("Another clan’s signature Discipline needs a drink and a teacher"),
}
CHOICES = {
    "equal_pools": {"defender": _("The defender"), "attacker": _("The attacker")},
    "critical": {
        "double": _("With at least twice the other pool"),
        "higher": _("With the higher pool"),
        "never": _("Never"),
    },
    "clash_by": {"dice": _("Dice"), "throw": _("A throw, as a challenge is")},
    "amalgam_slot": {
        "listed": _("The Discipline that it is listed under"),
        "either": _("Either of its Disciplines"),
    },
}
SHARES = ("carry_over", "rouse_success_chance")
PRICE_NAMES = {
    "in_clan": _("In-clan Discipline"),
    "out_of_clan": _("Out-of-clan Discipline"),
    "caitiff": _("Caitiff’s Discipline"),
    "alchemy": _("Thin-Blood Alchemy"),
    "sorcery": _("Crúac or Theban Sorcery"),
    "attribute": _("Attribute"),
    "skill": _("Skill"),
    "specialty": _("Specialty"),
    "potency": _("Blood Potency"),
    "humanity": _("Humanity"),
    "merit": _("Merit"),
    "background": _("Background"),
    "loresheet": _("Loresheet dot"),
    "coil": _("Coil"),
    "coil_in_mystery": _("Coil of one’s own Mystery"),
    "scale": _("Scale"),
    "ritual": _("Ritual or Ceremony"),
    "rite": _("Rite"),
    "formula": _("Formula"),
    "ghoul_power": _("Ghoul’s power"),
}


def setting_name(key: str) -> str:
    """A price's key is `price_` and its name."""
    if key in NAMES:
        return str(NAMES[key])
    return gettext("Price: %(what)s") % {"what": PRICE_NAMES[key.removeprefix("price_")]}


def setting_in_words(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    if value is None or value == []:
        return gettext("Not set")
    if key in CHOICES:
        return str(CHOICES[key][value])
    if key in SHARES:
        return f"{round(value * 100, 1):g}%"
    return ", ".join(value) if isinstance(value, list) else str(value)
