"""The sides of a challenge as they stand, and what each could try."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Challenge, Item, Scene
from conflicts.queries import perception
from conflicts.queries.snapshot import Snapshot
from conflicts.queries.states import state_in
from rulebook.character.in_force import Tick
from rulebook.character.state import State
from rulebook.core.dice import Part
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import title
from rulebook.learning.checks import check_active, check_not_own
from rulebook.play import challenges, consequences, results
from rulebook.play.challenges import Attempt, Party, Pools
from rulebook.play.pools import Pool, specialties
from rulebook.play.results import Result
from rulebook.rulesets import describe
from rulebook.rulesets.rules import Rules


def party(character: Character, state: State) -> Party:
    return Party(character.name, character.sheet, state, len(character.touchstones))


@dataclass(frozen=True)
class AttackOption:
    attack: str
    item: Item | None
    pool: Pool

    @property
    def key(self) -> str:
        return f"{self.attack}:{self.item.number}" if self.item else self.attack

    @property
    def name(self) -> str:
        return f"{self.item.name} ({title(self.attack)})" if self.item else title(self.attack)


def attack_options(rules: Rules, who: Party, items: Iterable[Item]) -> list[AttackOption]:
    """With the weapons that she holds, and then without. The likeliest comes first."""
    ways: list[tuple[str, Item | None, tuple[str, ...]]] = [
        (slug, item, weapon)
        for item in items
        for slug in rules.tables.attacks
        if (weapon := item.weapon(rules, slug))
    ]
    ways += [(slug, None, ()) for slug, x in rules.tables.attacks.items() if x.offered]
    found = [
        AttackOption(slug, item, challenges.own_pool(rules, who, Attempt(attack=slug, weapon=gear)))
        for slug, item, gear in ways
    ]
    return sorted(found, key=lambda x: -x.pool.size if x.item else 100)


def common_pools(rules: Rules, who: Party, items: Iterable[Item]) -> list[tuple[str, Pool]]:
    found = [(x.name, x.pool) for x in attack_options(rules, who, items)]
    found.append((_("Defence"), challenges.defence(rules, who, "brawl")))
    if who.sheet.creature == "vampire":
        found.append((_("Frenzy"), challenges.own_pool(rules, who, Attempt(frenzy=True))))
    return found


@dataclass(frozen=True)
class Matchup:
    """The true pools are here whoever asks. A player may be shown only her side of `known`."""

    rules: Rules
    character: Character
    target: Character | None
    tried: Attempt
    pools: Pools
    known: Pools  # each as its own side knows it
    ticks: list[Tick]  # on offer to whoever asked
    refusals: list[Refusal]
    item: Item | None = None
    unseen: bool = False  # by her target, who must not be told whose challenge it is

    @property
    def parts(self) -> list[Part]:
        """What she throws or rolls."""
        return self.pools.dice if self.rules.ruleset.rolls_dice else self.pools.own.parts

    @property
    def lines(self) -> list[str]:
        """What the buttons show: see `chronicles.core.shown`."""
        sides = ((self.character, self.pools.own), (self.target, self.pools.opposing))
        found = [f"{who or _('Against')}: {describe.terms(x.parts)}" for who, x in sides if x.parts]
        won = self.by_throw.get("win")
        if self.tried.attack:
            blow = {self.pools.damage_kind: won.damage if won else max(1 + self.pools.margin, 0)}
            found.append(_("A hit: %s") % (describe.damage(blow) or _("no damage")))
        return found + self.follows(won or Result(True))

    def follows(self, result: Result) -> list[str]:
        """What that result does besides an attack's damage. For staff."""
        sides = ((self.character, self.pools.own), (self.target, self.pools.opposing))
        lines = []
        for (who, pool), due in zip(
            sides, consequences.of_challenge(self.pools, result), strict=True
        ):
            if who and pool.force:
                found = consequences.of_outcomes(pool.force, due, self.pools.damage_kind)
                lines += [f"{who}: {', '.join(found.lines)}"] if found.lines else []
        return lines

    @property
    def by_throw(self) -> dict[str, Result | None]:
        """What each throw would come to."""
        throws = () if self.rules.ruleset.rolls_dice else challenges.THROWS
        return {throw: results.thrown(self.rules, self.pools, throw) for throw in throws}


def _armed_with(rules: Rules, character: Character, tried: Attempt, item: Item) -> Attempt:
    if item.holder_id != character.pk or not (weapon := item.weapon(rules, tried.attack)):
        raise ValidationError({"item": _("They hold no such weapon for that attack.")})
    return tried.model_copy(update={"weapon": weapon})


def _is_there(snapshot: Snapshot, who: Character, target: Character, scene: Scene | None) -> bool:
    if scene and target.pk not in snapshot.present[scene.pk]:
        return False
    return target.pk not in perception.hidden_from(snapshot, [who.pk])


def _as_known(
    snapshot: Snapshot, rules: Rules, character: Character, target: Character | None, tried: Attempt
) -> Pools:
    own = party(character, state_in(snapshot, rules, character, known=True))
    other = party(target, state_in(snapshot, rules, target, known=True)) if target else None
    return challenges.as_each_knows(rules, own, tried, other)


def defenders_ticks(snapshot: Snapshot, rules: Rules, proposal: Challenge) -> list[Tick]:
    """What its target's player may add as she agrees."""
    unticked = proposal.tried.model_copy(update={"ticks": ()})
    known = _as_known(snapshot, rules, proposal.character, proposal.target, unticked)
    return known.opposing.ticks


def match(
    snapshot: Snapshot,
    member: Member,
    character: Character,
    target: Character | None,
    tried: Attempt,
    item: Item | None = None,
    scene: Scene | None = None,
) -> Matchup:
    """Both must be of the snapshot's cast. With a `scene`, the target has to be in it."""
    rules = member.rules
    tried = _armed_with(rules, character, tried, item) if item else tried
    if faults := dict(challenges.faults(rules, tried, bool(target))):
        raise ValidationError(faults)
    if target == character:
        raise ValidationError({"target": _("Choose somebody else.")})

    own = party(character, state_in(snapshot, rules, character))
    broken = list(check_active(character.name, character.is_active))
    other = None
    there = True
    unseen = False
    if target:
        other = party(target, state_in(snapshot, rules, target))
        broken += check_active(target.name, target.is_active)
        # A player is offered only those whom she can see, and a refusal could tell her a secret.
        there = not member.runs_scenes or _is_there(snapshot, character, target, scene)
        unseen = character.pk in perception.hidden_from(snapshot, [target.pk])
    broken += check_not_own(bool(tried.breaking_point) and character.is_played_by(member))
    transformed = perception.is_transformed(snapshot, member, character)
    broken += challenges.refusals(rules, own, tried, transformed, there)
    pools = challenges.pools(rules, own, tried, other)
    broken += consequences.check_prices(character.name, pools.own.force)
    if target and member.runs_scenes:
        broken += consequences.check_prices(target.name, pools.opposing.force)

    known = _as_known(snapshot, rules, character, target, tried)
    # A tick can take away the source of another, so the offer is made from pools with none.
    unticked = tried.model_copy(update={"ticks": ()})
    if member.runs_scenes:
        plain = challenges.pools(rules, own, unticked, other) if tried.ticks else pools
        ticks = consequences.ticks(plain)
    else:
        plain = _as_known(snapshot, rules, character, None, unticked) if tried.ticks else known
        ticks = plain.own.ticks
    return Matchup(rules, character, target, tried, pools, known, ticks, broken, item, unseen)


def check_specialty(member: Member, character: Character, traits: Collection[str]) -> None:
    """Staff may grant one that is not on the sheet."""
    if not (member.runs_scenes or specialties(member.rules, character.sheet, traits)):
        message = _("%(name)s has no Specialty in that Skill.")
        raise ValidationError({"specialty": message % {"name": character}})


def check_ticks(given: Iterable[str], offered: Iterable[Tick]) -> None:
    if faults := dict(consequences.unknown_ticks(given, offered)):
        raise ValidationError(faults)


def match_proposed(snapshot: Snapshot, member: Member, proposal: Challenge) -> Matchup:
    """As things stand now. Hiding since it was proposed counts as leaving."""
    matchup = match(snapshot, member, proposal.character, proposal.target, proposal.tried)
    here = snapshot.present[proposal.scene_id] if proposal.scene_id else set()
    both_here = proposal.character_id in here and proposal.target_id in here
    since = []
    if not both_here or (matchup.unseen and not proposal.anonymous):
        since.append(refuse("not-present", _("One of them has left or hidden since.")))
    if (item := proposal.item) and item.holder_id != proposal.character_id:
        since.append(refuse("not-held", _("%(item)s has changed hands since."), item=item))
    return replace(matchup, refusals=matchup.refusals + since)
