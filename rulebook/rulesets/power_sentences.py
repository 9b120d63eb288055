"""A power's challenge and duration in words."""

from collections.abc import Iterable

from rulebook.core.words import _, title
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.sentences import measure_name


def _sum(traits: Iterable[str | None]) -> str:
    return " + ".join(measure_name(slug) for slug in traits if slug)


def _challenge(power: Power) -> str:
    text = _sum(power.traits)
    if power.against:
        text = _("%(own)s against %(other)s") % {"own": text, "other": _sum(power.against)}
    elif power.difficulty is not None:
        difficulty = " + ".join(filter(None, (str(power.difficulty), _sum([power.harder_by]))))
        text = _("%(own)s against difficulty %(n)s") % {"own": text, "n": difficulty}
    return _("%s, as an attack") % text if power.attack else text


def _roll(power: Power) -> str:
    added = _(" or ").join(title(x) for x in power.pool_disciplines or [power.discipline] if x)
    text = " + ".join(filter(None, (_sum([power.attribute, power.skill]), added)))
    if len(power.pool_disciplines) > 1:
        which = _("%s (the higher)") if power.pool_takes == "higher" else _("%s (the lower)")
        text = which % text
    if not (power.opposition and power.opposed_attribute):
        return text
    opposed = _("contested by %s") if power.opposition == "contested" else _("resisted by %s")
    return f"{text}, {opposed % title(power.opposed_attribute)}"


def workings(power: Power) -> str:
    """“Charisma + Intimidation against Intelligence + Resolve. Duration: 2 turns.”"""
    tried = _("It needs no challenge")
    if power.traits or power.attribute:
        tried = _challenge(power) if power.traits else _roll(power)
    if not power.duration:
        return f"{tried}."
    return _("%(tried)s. Duration: %(lasts)s.") % {
        "tried": tried,
        "lasts": describe.duration(power.duration),
    }
