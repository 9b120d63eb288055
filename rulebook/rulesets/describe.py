"""A power's or a listed trait's facts in words."""

from collections.abc import Mapping

from rulebook.core.dice import Part, size
from rulebook.core.words import _, gettext_noop, ngettext
from rulebook.rulesets.catalogue import ANY_AMOUNT, Dots, Power, Trait
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules

DURATIONS = {
    "instant": gettext_noop("instant"),
    "turn": gettext_noop("the rest of the turn"),
    "target-turn": gettext_noop("until the target’s next turn"),
    "target-turn-end": gettext_noop("until the end of the target’s next turn"),
    "scene": gettext_noop("one scene"),
    "session": gettext_noop("one session"),
    "night": gettext_noop("until dawn"),
    "week": gettext_noop("one week"),
    "month": gettext_noop("one month"),
    "year": gettext_noop("one year"),
    "permanent": gettext_noop("permanent"),
    "passive": gettext_noop("always on"),
    "indefinite": gettext_noop("indefinite"),
    "frenzy": gettext_noop("frenzy"),
    "until-ended": gettext_noop("until ended"),
    "until-triggered": gettext_noop("until triggered"),
    "until-resolved": gettext_noop("until resolved"),
    "as-base-power": gettext_noop("as base power"),
    "as-loyalty": gettext_noop("as loyalty"),
    "while-interred": gettext_noop("while interred"),
    "while-stationary": gettext_noop("while stationary"),
    "while-ghouled": gettext_noop("while ghouled"),
}


def span(points: tuple[int, int]) -> str:
    least, most = points
    return str(most) if least == most else f"{least}–{most}"


def cost(power: Power) -> str:
    actions = {
        "simple": _("simple action"),
        "standard": _("standard action"),
        "simple+standard": _("simple and standard action"),
    }
    checks = span((power.rouse_checks, power.rouse_checks + power.optional_rouse_checks))
    rouse = _("1 Rouse check") if checks == "1" else _("%(n)s Rouse checks")
    vitae = _("%(n)s Vitae") % {"n": span(power.vitae)}
    if power.vitae[0] < power.vitae[1] == ANY_AMOUNT:
        vitae = _("%(n)d Vitae or more") % {"n": power.vitae[0]}
    parts = [
        actions.get(power.action or ""),
        checks != "0" and rouse % {"n": checks},
        power.stains and ngettext("%d Stain", "%d Stains", power.stains) % power.stains,
        power.vitae[1] and vitae,
        power.willpower[1] and _("%(n)s Willpower") % {"n": span(power.willpower)},
    ]
    text = ", ".join(str(part) for part in parts if part) or _("free")
    return f"{text} ({translated(power.remark)})" if power.remark else text


def dice(parts: list[Part]) -> str:
    if (count := size(parts)) < 1:
        return _("a chance die")
    return ngettext("%(n)d die", "%(n)d dice", count) % {"n": count}


def total(rules: Rules, parts: list[Part]) -> str:
    """A pool that is thrown by hand is a plain number."""
    return dice(parts) if rules.ruleset.rolls_dice else str(size(parts)).replace("-", "−")


def terms(parts: list[Part], space: str = " ") -> str:
    """“Wits 2 + Auspex 3 − Unskilled 1”. `space` goes between a name and its number."""
    signed = (f"{'−' if x.dice < 0 else '+'} {x.name}{space}{abs(x.dice)}" for x in parts)
    return " ".join(signed).removeprefix("+ ")


def duration(written: str | None) -> str:
    if not written:
        return ""
    unit, _colon, count = written.partition(":")
    if not count:
        return _(DURATIONS[unit]) if unit in DURATIONS else unit.replace("-", " ")
    measures = {
        "successes": _("%(unit)s equal to successes"),
        "subterfuge": _("%(unit)s equal to Subterfuge"),
        "bp": _("%(unit)s equal to Blood Potency"),
        "bp*animal-stamina": _("%(unit)s equal to Blood Potency × the animal’s Stamina"),
    }
    if count in measures:
        return measures[count] % {"unit": _(unit)}
    most = int(count.rpartition("-")[2])
    lengths = {
        gettext_noop("turns"): ngettext("%s turn", "%s turns", most),
        gettext_noop("minutes"): ngettext("%s minute", "%s minutes", most),
        gettext_noop("hours"): ngettext("%s hour", "%s hours", most),
        gettext_noop("days"): ngettext("%s day", "%s days", most),
        gettext_noop("nights"): ngettext("%s night", "%s nights", most),
        gettext_noop("weeks"): ngettext("%s week", "%s weeks", most),
    }
    return lengths[unit] % count.replace("-", "–")


def dots(rules: Rules, choice: tuple[Dots, ...]) -> str:
    return _(" or ").join(f"{rules.disciplines[x.discipline].name} {x.dots}" for x in choice)


def powers(rules: Rules, choice: tuple[str, ...]) -> str:
    return _(" or ").join(rules.powers[slug].name for slug in choice)


def needs(rules: Rules, power: Power) -> str:
    """What must be on the sheet first."""
    choices = [(power.amalgam,)] if power.amalgam else []
    parts = [dots(rules, choice) for choice in (*choices, *power.prerequisite_dots)]
    return "; ".join(parts + [powers(rules, choice) for choice in power.prerequisite_powers])


def ratings(entry: Trait) -> str:
    """“3”, “1–3” or “1, 3, 5”."""
    low = entry.dots[0]
    high = entry.dots[-1]
    unbroken = len(entry.dots) == high - low + 1
    return span((low, high)) if unbroken else ", ".join(map(str, entry.dots))


def grant(line: str) -> str:
    """“Herd or Fame 3” is “3 dots among Herd, Fame”."""
    names, _space, dots = line.rpartition(" ")
    if not dots.isdecimal():
        return _(" or ").join(map(translated, line.split(" or ")))
    if not (" or " in names or names.endswith(("flaws", "advantages"))):
        return f"{translated(names)} {dots}"
    message = _("1 dot among %(names)s") if dots == "1" else _("%(n)s dots among %(names)s")
    return message % {"n": dots, "names": ", ".join(map(translated, names.split(" or ")))}


def prerequisite(line: str) -> str:
    """“at 2: Resources 1” is “Resources 1, for 2 dots or more”."""
    when, _colon, need = line.partition(": ")
    if when == "after creation":
        return _("%(need)s, if it is bought later") % {"need": translated(need)}
    if when[:-1] == "at " and when[-1].isdecimal():
        return _("%(need)s, for %(dots)s dots or more") % {
            "need": translated(need),
            "dots": when[-1],
        }
    return _("a new character") if line == "creation only" else translated(line)


def facts(entry: Trait) -> str:
    grants = [grant(x) for x in entry.grants]
    if entry.humanity:
        grants.append(_("Humanity %+d") % entry.humanity)
    parts = [
        translated(entry.figures),
        grants and _("gives %s") % "; ".join(grants),
        entry.prerequisites and _("needs: %s") % "; ".join(map(prerequisite, entry.prerequisites)),
        entry.excludes and _("not with %s") % ", ".join(map(translated, entry.excludes)),
        entry.max_potency and _("Blood Potency at most %d") % entry.max_potency,
        entry.page and _("page %s") % entry.page,
    ]
    return " · ".join(str(part) for part in parts if part)


def damage_kind(kind: str) -> str:
    names = {
        "normal": _("normal"),
        "bashing": _("bashing"),
        "lethal": _("lethal"),
        "aggravated": _("aggravated"),
    }
    return names.get(kind, kind)


def damage(boxes: Mapping[str, int]) -> str:
    """“2 normal, 1 aggravated”."""
    return ", ".join(f"{count} {damage_kind(kind)}" for kind, count in boxes.items() if count)
