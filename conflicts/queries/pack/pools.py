"""All of one character's pools, by the functions that the board uses.

A pool may go by what the other side is, so it is worked out against each kind of opponent.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from django.utils.translation import gettext as _

from characters.models import Character
from conflicts.models import Item
from conflicts.queries import lineup, options, parties
from conflicts.queries.pack.hits import bearing
from conflicts.queries.pack.sides import (
    Opponents,
    Side,
    Sides,
    against_each,
    goes_by_opponent,
    side,
    with_offers,
)
from rulebook.character.in_force import in_force
from rulebook.character.state import Source, State, source_of
from rulebook.core.dice import Part
from rulebook.play import challenges, defending, pools, rolls, workings
from rulebook.play.challenges import Attempt, Party
from rulebook.play.pools import Pool
from rulebook.play.results import result_facts
from rulebook.play.using import Choices, Target
from rulebook.rulesets import sentences
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.circumstances import group_of
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules

ANY_OTHER = "*"  # a trait that nothing in force on her names
PoolMaker = Callable[[Party | None, tuple[str, ...]], Pool]  # from an opponent and some ticks


class Action(NamedTuple):
    key: str
    name: str
    facts: dict[str, object]  # that name it in a record
    own: Sides
    meets: str = ""  # the key of the target's pool, among her `defences`
    difficulty: Side | None = None  # where it has no such pool
    clash: Side | None = None
    asks_whom: bool = True
    takes_willpower: bool = False  # for more dice
    tried: Attempt | None = None  # of an attack
    blow: Hashable = None  # the same for attacks that do the same damage


class Pools(NamedTuple):
    actions: list[Action]
    defences: dict[str, Sides]
    terms: dict[str, Part]  # by Attribute and Skill
    # What is added to the terms of a pair of traits, written `wits+*`, on each side of a challenge.
    starting: dict[str, Sides]
    resisting: dict[str, Sides]
    body: Hashable  # the same for characters who take the same damage


def opposition_of(rules: Rules, power: Power) -> str:
    """Powers with the same key meet the same pool of a target's. It is empty if they meet none."""
    thrown_at = rolls.is_thrown(rules, power) and (power.attack or power.against)
    if not (thrown_at or rolls.is_opposed(rules, power)):
        return ""
    named = (power.attack, *power.against, power.opposition, power.opposed_attribute)
    return "power:" + "+".join(filter(None, named))


def _target(party: Party) -> Target:
    return Target(party.name, party.sheet, state=party.state)


@dataclass(frozen=True)
class Calculator:
    rules: Rules
    character: Character
    state: State
    items: Sequence[Item]
    kinds: Sequence[Party]  # one opponent of each kind
    oppositions: Mapping[str, Power]  # one power for each `opposition_of`

    @cached_property
    def _party(self) -> Party:
        return parties.party(self.character, self.state)

    @cached_property
    def _sources(self) -> Sequence[Source]:
        force = in_force(self.rules, self.character.sheet, self.state)
        return pools.pool_of(force, []).force.sources  # type: ignore[union-attr]

    def _opponents(self, *more: Source) -> Opponents:
        varies = goes_by_opponent([*self._sources, *more])
        return [None, *self.kinds] if varies else [None]

    def _sides(
        self, make: PoolMaker, show: Callable[[Pool], Side] | None = None, *more: Source
    ) -> Sides:
        shown = show or partial(side, self.rules)

        def against(other: Party | None) -> Side:
            pool = make(other, ())
            return with_offers(shown(pool), pool.ticks, lambda x: shown(make(other, (x,))))

        return against_each(self._opponents(*more), against)

    def _own(self, tried: Attempt, other: Party | None, ticks: tuple[str, ...]) -> Pool:
        ticked = tried.model_copy(update={"ticks": ticks}) if ticks else tried
        return challenges.own_pool(self.rules, self._party, ticked, other)

    def _attack(self, option: parties.AttackOption) -> Action:
        gear = option.item.weapon(self.rules, option.attack) if option.item else ()
        tried = Attempt(attack=option.attack, weapon=gear)
        weapons = [source_of(self.rules.gear[slug]) for slug in gear]
        facts: dict[str, object] = {"attack": option.attack}
        if option.item:
            facts["item"] = option.item.pk
        meets = f"slow:{option.attack}" if option.pool.because("defended") else option.attack
        own = self._sides(partial(self._own, tried), None, *weapons)
        figures = (*pools.OF_AN_ATTACK, *pools.OF_A_BLOW)
        against = self._opponents(*weapons)
        blows = [bearing(self._own(tried, x, ()), *figures) for x in against]
        return Action(
            option.key,
            option.name,
            facts,
            own,
            meets,
            takes_willpower=self.rules.ruleset.rolls_dice,
            tried=tried,
            blow=(option.attack, bool(gear), *blows),
        )

    def _frenzy(self) -> Action:
        both = challenges.pools(self.rules, self._party, Attempt(frenzy=True), None)
        own = self._sides(partial(self._own, Attempt(frenzy=True)))[:1]
        difficulty = side(self.rules, both.opposing)
        facts: dict[str, object] = {"frenzy": True}
        return Action("frenzy", _("Frenzy"), facts, own, difficulty=difficulty, asks_whom=False)

    def _if_it_works(self, power: Power, target: Target | None, ticks: Sequence[str]) -> list[str]:
        by_the_dice = [x for x in power.outcomes if "successes" in (x.dots, x.heal_dots)]
        known_now = tuple(x for x in power.outcomes if x not in by_the_dice)
        settled = power.model_copy(update={"outcomes": known_now}) if by_the_dice else power

        def lines(critical: bool) -> list[str]:
            facts = [*result_facts(True, critical), "paid"]
            found = workings.on_target(self.rules, self._party, settled, target, facts, ticks)
            said = [sentences.outcome(self.rules, x) for x in (*by_the_dice, *found.outcomes)]
            return said + [sentences.modifier(self.rules, x) for x in found.modifiers]

        plain = lines(critical=False)
        if not any("critical" in x.when for x in (*power.modifiers, *power.outcomes)):
            return plain
        better = _("On a critical or exceptional success: %(outcome)s")
        return plain + [better % {"outcome": x} for x in lines(critical=True) if x not in plain]

    def _power(self, power: Power) -> Action:
        rules = self.rules
        user = self._party
        remarks = [translated(power.challenge_remark)] if power.challenge_remark else []

        def shown(target: Target | None, *ticks: str) -> Side:
            choices = Choices(ticks=ticks)
            pool = rolls.own_pool(rules, user.sheet, user.state, power, choices, target)
            return side(rules, pool, notes=remarks + self._if_it_works(power, target, ticks))

        def against(other: Party | None) -> Side:
            target = _target(other) if other else None
            offered = workings.users_ticks(rules, user, power, aimed=bool(other))
            return with_offers(shown(target), offered, partial(shown, target))

        # Having a target at all can change it.
        opponents = [None, *(self._opponents(source_of(power))[1:] or self.kinds[:1])]
        difficulty = rolls.pools(rules, user, power, None, Choices()).opposing
        contestant = lineup.contestant(rules, lineup.Side(self.character, power.slug))
        return Action(
            f"power:{power.slug}",
            power.name,
            {"power": power.slug},
            against_each(opponents, against),
            opposition_of(rules, power),
            side(rules, difficulty),
            Side(tuple(contestant.parts)),
            asks_whom=rolls.is_against_another(power) or workings.is_for_a_target(power),
            takes_willpower=rolls.is_rolled(rules, power),
        )

    def _defence(self, attack: str, slow: bool) -> Sides:
        rules = self.rules

        def make(other: Party | None, ticks: tuple[str, ...]) -> Pool:
            return challenges.defence(rules, self._party, attack, 0, ticks, other, slow)

        def shown(pool: Pool) -> Side:
            defended = slow or rules.tables.attacks[attack].defended
            is_dodged = defended and defending.dodges(pool.force)
            comes_off = rules.ruleset.rolls_dice and not is_dodged
            found = side(rules, pool, challenges.as_resistance(pool.parts) if comes_off else ())
            return found._replace(is_contest=is_dodged)

        return self._sides(make, shown)

    def _against_a_power(self, power: Power) -> Sides:
        def make(other: Party | None, ticks: tuple[str, ...]) -> Pool:
            user = other or self.kinds[0]
            choices = Choices(ticks=ticks)
            return rolls.resisting(self.rules, user, power, _target(self._party), choices)

        return self._sides(make, lambda x: side(self.rules, x, rolls.taken_off(power, x.parts)))

    def _defences(self) -> dict[str, Sides]:
        found = {key: self._against_a_power(x) for key, x in self.oppositions.items()}
        for slug, attack in self.rules.tables.attacks.items():
            found[slug] = self._defence(slug, slow=False)
            found[f"slow:{slug}"] = found[slug] if attack.defended else self._defence(slug, True)
        return found

    def _body(self) -> Hashable:
        defences = [
            challenges.defence(self.rules, self._party, attack, attacker=other)
            for attack in self.rules.tables.attacks
            for other in self._opponents()
        ]
        found = [bearing(x, "armour", "ballistic", *pools.OF_A_WOUND) for x in defences]
        # Some attacks ignore the armour that she wears, and no other.
        worn = sorted(x for x in self.state.worn if not self.rules.gear[x].attacks)
        return (*found, *worn)

    def _pairs(self) -> dict[str, tuple[str, ...]]:
        """One pair of traits for each key. All others have the same additions as one of these."""
        ruleset = self.rules.ruleset
        modifiers = [x for source in self._sources for x in source.modifiers]
        clauses = [*modifiers, *(x for source in self._sources for x in source.outcomes)]
        named = {name for x in clauses for name in (*x.when, *x.unless)}
        for stand_in in (x for x in modifiers if x.changes == "stand-in"):
            if not any(group_of(x) == "doing" for x in stand_in.when):
                named.update(self.rules.pool_traits)

        def keyed(slugs: Sequence[str]) -> dict[str, str]:
            return {x if x in named else ANY_OTHER: x for x in slugs}

        seconds = keyed([*ruleset.attribute_slugs, *ruleset.skill_slugs])
        return {
            f"{first_key}+{second_key}": (first, second)
            for first_key, first in keyed(ruleset.attribute_slugs).items()
            for second_key, second in seconds.items()
        }

    def _additions(self, traits: tuple[str, ...], make: PoolMaker) -> Sides:
        plain = pools.terms(self.rules, self.character.sheet, traits)

        def shown(pool: Pool) -> Side:
            both = zip(pool.parts, plain, strict=False)
            stood_in = [Part(got.name, got.dice - own.dice) for got, own in both if got != own]
            return side(self.rules, pool)._replace(parts=(*stood_in, *pool.parts[len(plain) :]))

        return self._sides(make, shown)

    def _resists(
        self, traits: tuple[str, ...], other: Party | None, ticks: tuple[str, ...]
    ) -> Pool:
        return challenges.opposing_traits(self.rules, self._party, traits, 0, ticks, other)

    def pools(self) -> Pools:
        rules = self.rules
        sheet = self.character.sheet
        actions = [self._power(x) for x in options.powers_of(rules, self.character)]
        actions += map(self._attack, parties.attack_options(rules, self._party, self.items))
        if sheet.creature == "vampire":
            actions.append(self._frenzy())
        slugs = (*rules.ruleset.attribute_slugs, *rules.ruleset.skill_slugs)
        starting = {}
        resisting = {}
        for key, traits in self._pairs().items():
            starting[key] = self._additions(traits, partial(self._own, Attempt(traits=traits)))
            resisting[key] = self._additions(traits, partial(self._resists, traits))
        terms = {slug: pools.term(rules, sheet, slug) for slug in slugs}
        return Pools(actions, self._defences(), terms, starting, resisting, self._body())
