"""One side of a challenge: her traits, and all that is in force on her, term by term."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from rulebook.character.in_force import Applied, InForce, Tick
from rulebook.character.sheet import Sheet, skill_of
from rulebook.character.state import Source, State
from rulebook.character.trackers import counters
from rulebook.core.dice import AGAIN, NEVER_AGAIN, Part, Quality, size
from rulebook.core.words import _
from rulebook.play import bodies, harm
from rulebook.play.clash import find_trait, rated
from rulebook.rulesets import sentences
from rulebook.rulesets.modifiers import Modifier
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules

UNSKILLED_MENTAL = -3
UNSKILLED = -1
SPECIALTY = 1
SURGE = "blood-surge"  # a Condition, which the next challenge that counts it ends

# The figures that bear on any side of a challenge, and those of an attacker and of whoever is hurt.
OF_A_SIDE = ("pool", "other-pool", "difficulty", "critical", "succeeds", "fails", "reminder")
OF_THE_DICE = ("again", "no-again", "rote")
OF_A_BLOW = ("piercing", "lethal", "defended")
OF_AN_ATTACK = ("damage", "most-damage", "aggravated", "always-critical", "ignores-armour")
OF_A_WOUND = ("damage-taken", "most-damage-taken", "never-aggravated", "aggravated-eased")
OF_A_DEFENCE = ("defence", "no-defence", "half-defence", "armour", "ballistic", *OF_A_WOUND)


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
    def quality(self) -> Quality:
        plain = NEVER_AGAIN if self.because("no-again") else AGAIN
        again = min((x.amount for x in self.of("again")), default=plain)
        return Quality(again, bool(self.because("rote")))

    @property
    def reminders(self) -> list[str]:
        """What the number alone does not say."""
        if not (force := self.force):
            return []
        found = [(x.source.name, translated(x.modifier.remark)) for x in self.of("reminder")]
        found += [(x.source.name, _("This succeeds.")) for x in self.of("succeeds")]
        found += [(x.source.name, _("This fails.")) for x in self.of("fails")]
        for figure in ("always-critical", "never-critical"):
            if source := self.because(figure):
                switch = Modifier.model_construct(changes=figure)
                found.append((source, sentences.modifier(force.rules, switch)))
        for x in force.awaiting_target("pool"):
            found.append((x.source.name, sentences.modifier(force.rules, x.modifier)))
        if dice := sentences.quality(self.quality):
            found.append((_("Dice"), f"{', '.join(dice)}."))
        return [f"{name}: {text}" for name, text in found]

    @property
    def surged(self) -> bool:
        return any(x.source.slug == SURGE for x in self.of("pool"))

    @property
    def ticks(self) -> list[Tick]:
        if not self.force:
            return []
        figures = [*OF_A_SIDE, *OF_THE_DICE, "stand-in", "never-critical"]
        if "attack" in self.force.facts:
            figures += [*OF_AN_ATTACK, *OF_A_BLOW]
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


def stand_ins(force: InForce, slug: str) -> list[str]:
    """The Attributes that may take this Attribute's place, or the Skills for this Skill."""
    ruleset = force.rules.ruleset
    alike = ruleset.attribute_slugs if slug in ruleset.attribute_slugs else ruleset.skill_slugs
    return [x.modifier.dots for x in force.of("stand-in") if x.modifier.dots in alike]


def specialties(rules: Rules, sheet: Sheet, slugs: Collection[str]) -> list[str]:
    """Hers that could fit a roll of these traits. Whether one does is for the table to say."""
    held = [f"specialty:{slug}" for slug in sheet.of_kind("specialty")]
    if not (rules.ruleset.rolls_dice and {*slugs} & {*rules.ruleset.skill_slugs}):
        return []
    if any(x.startswith("interdisciplinary-specialty") for x in sheet.of_kind("merit")):
        return held
    return [x for x in held if skill_of(rules, x) in ("", *slugs)]


def specialty_parts(fits: bool) -> list[Part]:
    return [Part(_("Specialty"), SPECIALTY)] if fits else []


def as_ruled(force: InForce, again: int, rote: bool) -> InForce:
    """With what a storyteller has said of the dice."""
    modifiers = [Modifier(changes="again", by=again)] if again < AGAIN else []
    if rote:
        modifiers.append(Modifier(changes="rote"))
    if not modifiers:
        return force
    return force.with_sources(Source("ruling", _("The ruling"), modifiers))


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
