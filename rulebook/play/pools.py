"""One side of a challenge: her traits, and all that is in force on her, term by term."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from rulebook.character.in_force import Applied, InForce, Tick
from rulebook.character.sheet import Sheet
from rulebook.character.state import State
from rulebook.character.trackers import counters
from rulebook.core.dice import Part, size
from rulebook.core.words import _
from rulebook.play import bodies, harm
from rulebook.play.clash import find_trait, rated
from rulebook.rulesets import sentences
from rulebook.rulesets.rules import Rules

UNSKILLED_MENTAL = -3
UNSKILLED = -1
SURGE = "blood-surge"  # a Condition, which the next challenge that counts it ends

# The figures that bear on any side of a challenge, and those of an attacker and of whoever is hurt.
OF_A_SIDE = ("pool", "other-pool", "difficulty", "critical", "succeeds", "fails", "reminder")
OF_AN_ATTACK = ("damage", "most-damage", "aggravated", "always-critical", "ignores-armour")
OF_A_WOUND = ("damage-taken", "most-damage-taken", "never-aggravated")
OF_A_DEFENCE = ("defence", "armour", *OF_A_WOUND)


@dataclass(frozen=True)
class Pool:
    parts: list[Part] = field(default_factory=list)
    force: InForce | None = None  # a difficulty has none

    @property
    def size(self) -> int:
        return size(self.parts)

    def of(self, figure: str) -> list[Applied]:
        return self.force.of(figure) if self.force else []

    def total(self, figure: str) -> int:
        return sum(x.amount for x in self.of(figure))

    def because(self, figure: str) -> str:
        return self.force.because(figure) if self.force else ""

    @property
    def reminders(self) -> list[str]:
        """What the number alone does not say."""
        if not (force := self.force):
            return []
        found = [(x.source.name, x.modifier.remark) for x in self.of("reminder")]
        found += [(x.source.name, _("This succeeds.")) for x in self.of("succeeds")]
        found += [(x.source.name, _("This fails.")) for x in self.of("fails")]
        for x in force.awaiting_target("pool"):
            found.append((x.source.name, sentences.modifier(force.rules, x.modifier)))
        return [f"{name}: {text}" for name, text in found]

    @property
    def surged(self) -> bool:
        return any(x.source.slug == SURGE for x in self.of("pool"))

    @property
    def ticks(self) -> list[Tick]:
        if not self.force:
            return []
        figures = [*OF_A_SIDE, "never-critical"]
        if "attack" in self.force.facts:
            figures += OF_AN_ATTACK
        if "defence" in self.force.facts:
            return self.force.offers([*figures, *OF_A_DEFENCE], harms=["damage"])
        return self.force.offers(figures)


def term(rules: Rules, sheet: Sheet, slug: str) -> Part:
    part = rated(rules, sheet, find_trait(rules, sheet, slug) or slug)
    if part.dice or not (rules.ruleset.rolls_dice and slug in rules.ruleset.skill_slugs):
        return part
    penalty = UNSKILLED_MENTAL if slug in rules.ruleset.skills["mental"] else UNSKILLED
    return Part(_("Unskilled (%(skill)s)") % {"skill": part.name}, penalty)


def terms(rules: Rules, sheet: Sheet, slugs: Iterable[str]) -> list[Part]:
    return [term(rules, sheet, slug) for slug in slugs]


def willpower(rules: Rules, sheet: Sheet, state: State) -> int:
    return counters(rules, sheet, state.counters)["willpower"]


def facts_about(rules: Rules, sheet: Sheet, state: State) -> list[str]:
    """The circumstances of having her on the other side."""
    facts = [f"on-{sheet.creature}"]
    facts.append("on-mortal" if bodies.counts_as_mortal(rules, sheet) else "on-supernatural")
    if bodies.is_living(sheet):
        facts.append("on-living")
    if "frenzy" in state.conditions:
        facts.append("on-frenzied")
    if sheet.potency <= 1:
        facts.append("on-low-potency")
    return facts


def pool_of(
    force: InForce,
    base: Iterable[Part],
    modifier: int = 0,
    figures: Collection[str] = ("pool",),
    hindered: bool = True,
) -> Pool:
    """Wounds count unless she is not `hindered`."""
    if hindered:
        force = force.with_sources(*harm.hindrances(force))
    extra = force.parts(*figures)
    if modifier:
        extra.append(Part(_("Modifier"), modifier))
    return Pool([*base, *extra], force)
