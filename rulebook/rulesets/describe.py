"""A power's facts in words."""

from rulebook.core.dice import Part, size
from rulebook.core.words import _
from rulebook.rulesets.catalogue import Dots, Power
from rulebook.rulesets.rules import Rules


def span(points: tuple[int, int]) -> str:
    least, most = points
    return str(most) if least == most else f"{least}–{most}"


def cost(power: Power) -> str:
    actions = {
        "simple": _("simple action"),
        "standard": _("standard action"),
        "simple+standard": _("simple and standard action"),
    }
    rouse = _("1 Rouse check") if power.rouse_checks == 1 else _("%(n)d Rouse checks")
    parts = [
        actions.get(power.action or ""),
        power.rouse_checks and rouse % {"n": power.rouse_checks},
        power.vitae[1] and _("%(n)s Vitae") % {"n": span(power.vitae)},
        power.willpower[1] and _("%(n)s Willpower") % {"n": span(power.willpower)},
    ]
    return ", ".join(str(part) for part in parts if part) or _("free")


def dice(parts: list[Part]) -> str:
    if (count := size(parts)) < 1:
        return _("a chance die")
    return _("1 die") if count == 1 else _("%(n)d dice") % {"n": count}


def terms(parts: list[Part], space: str = " ") -> str:
    """“Wits 2 + Auspex 3 − Unskilled 1”. `space` goes between a name and its number."""
    signed = (f"{'−' if x.dice < 0 else '+'} {x.name}{space}{abs(x.dice)}" for x in parts)
    return " ".join(signed).removeprefix("+ ")


def duration(written: str | None) -> str:
    if not written:
        return ""
    unit, _colon, count = written.partition(":")
    if not count:
        plain = {
            "instant": _("instant"),
            "scene": _("one scene"),
            "session": _("one session"),
            "night": _("until dawn"),
            "week": _("one week"),
            "month": _("one month"),
            "year": _("one year"),
            "permanent": _("permanent"),
            "passive": _("always on"),
        }
        return plain.get(unit, unit.replace("-", " "))
    measures = {
        "successes": _("%(unit)s equal to successes"),
        "bp": _("%(unit)s equal to Blood Potency"),
        "bp*animal-stamina": _("%(unit)s equal to Blood Potency × the animal’s Stamina"),
    }
    if count in measures:
        return measures[count] % {"unit": unit}
    return f"{count.replace('-', '–')} {unit[:-1] if count == '1' else unit}"


def dots(rules: Rules, choice: tuple[Dots, ...]) -> str:
    return _(" or ").join(f"{rules.disciplines[x.discipline].name} {x.dots}" for x in choice)


def powers(rules: Rules, choice: tuple[str, ...]) -> str:
    return _(" or ").join(rules.powers[slug].name for slug in choice)


def needs(rules: Rules, power: Power) -> str:
    """What must be on the sheet first."""
    choices = [(power.amalgam,)] if power.amalgam else []
    parts = [dots(rules, choice) for choice in (*choices, *power.prerequisite_dots)]
    return "; ".join(parts + [powers(rules, choice) for choice in power.prerequisite_powers])
