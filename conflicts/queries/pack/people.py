"""How the characters in a pack stand, as plain data: trackers, Conditions, effects and pools."""

from collections import defaultdict
from collections.abc import Set
from functools import partial
from uuid import UUID

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Effect
from conflicts.queries import loading, perception, sight
from conflicts.queries.board import Person
from conflicts.queries.pack.figures import Figures, cached, figures_in, powers_known
from conflicts.queries.pack.tables import Data, FlatPools, Numbered, flatten
from conflicts.queries.wording import while_it_lasts
from rulebook.core.names import name_of
from rulebook.play import bodies, durations, focus, rolls, using, workings
from rulebook.play.natures import natures_of, opposes
from rulebook.play.pools import facts_about
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules


def trackers_of(member: Member, person: Person) -> Data:
    return {
        "trackers": [
            {
                "slug": x.slug,
                "name": x.name,
                "level": level,
                "maximum": x.maximum,
                "may_lower": x.slug != "stains" or member.is_storyteller,
            }
            for x, level in person.levels.items()
        ],
        "wounds": person.wounds.marks,
    }


def kinds_of_damage(rules: Rules) -> list[tuple[str, str]]:
    return [(x, name_of(x)) for x in rules.ruleset.damage_kinds]


def _effect(member: Member, effect: Effect, character: Character) -> Data:
    target = effect.target if effect.target_id != character.pk else None
    user = sight.known_user(member, effect) if effect.user_id != character.pk else None
    return {
        "name": effect.name,
        "power": effect.power if effect.user_id == character.pk else "",
        "on": target and target.name,
        "from": user and user.name,
        "lasts": describe.duration(effect.duration),
        "ends_at": effect.ends_at,
        "words": effect.words_for(member),
        "does": while_it_lasts(effect, member),
    }


def _trackers_moved(rules: Rules, power: Power) -> dict[str, list[str]]:
    """Those of its user and of its target that it may change."""
    costs = {
        rules.ruleset.fuel: power.rouse_checks or power.optional_rouse_checks or power.vitae[1],
        "willpower": power.willpower[1],
        "stains": power.stains,
    }
    found = {"user": {slug for slug in costs if costs[slug]}, "target": set()}
    for x in power.outcomes:
        moved = {name: getattr(x, name) for name in ("hunger", "vitae", "willpower", "stains")}
        moved["health"] = x.damage or x.dots or x.heal or x.heal_dots
        found[x.on].update(slug for slug in moved if moved[slug])
    return {whose: sorted(slugs) for whose, slugs in found.items()}


def _power(rules: Rules, power: Power, all_natures: Set[str]) -> Data:
    """What is the same whoever uses it."""
    natures = natures_of(rules, power)
    return {
        "cost": describe.cost(power),
        "lasts": describe.duration(durations.of(rules, power)),
        "summary": power.summary,
        "needs_attention": focus.needs_focus(power),
        "moves": _trackers_moved(rules, power),
        "may_be_on_user": workings.is_for_a_target(power) and not rolls.is_against_another(power),
        "is_thrown": rolls.is_thrown(rules, power),
        "is_rolled": rolls.is_rolled(rules, power) or rolls.needs_ruling(rules, power),
        "rouse_checks": power.rouse_checks + power.optional_rouse_checks,
        "vitae": [*power.vitae, using.usual_vitae(power)],
        "willpower": [*power.willpower, power.willpower[0]],
        "words": translated(power.words),
        "leaves_the_body": "out-of-body" in power.marks,
        "natures": natures,
        "clashes_with": sorted(x for x in all_natures if opposes(natures, [x])),
    }


def _worked_out(member: Member, figures: Figures) -> tuple[Data, FlatPools]:
    """All that goes by her sheet and her state alone, and her pools."""
    person = figures.person
    facts = trackers_of(member, person) | {
        "lineage": person.lineage,
        "initiative": person.initiative,
        "blood": person.blood,
    }
    return facts, flatten(figures.pools)


def standing(member: Member, ids: Set[UUID]) -> tuple[dict[Character, Data], Data]:
    """For one who runs their scenes. Gives each one's entry, and the tables that those name."""
    rules = member.rules
    snapshot = loading.load(member.chronicle_id, [], ids)
    characters = [x for x in snapshot.characters.values() if x.pk in ids]
    powers = powers_known(rules, characters)
    effects = defaultdict(list)
    for effect in perception.effects(snapshot, member):
        for pk in {effect.user_id, effect.target_id}:
            effects[pk].append(effect)
    numbered = Numbered()
    entries = {}
    kinds = {}
    for pk, figures in figures_in(snapshot, member, characters, powers.values()).items():
        person = figures.person
        kinds[figures.kind] = facts_about(rules, figures.party.sheet, person.state)
        key = f"entry:{member.is_storyteller}:{figures.key}"
        facts, pools = cached(key, partial(_worked_out, member, figures))
        entries[person.character] = facts | {
            "kind": figures.kind,
            "badges": [str(name) for tone, name in person.badges if tone != "warn"],
            "conditions": {x.slug: str(x) for x in person.conditions if x.slug != bodies.DEAD},
            "effects": [_effect(member, x, person.character) for x in effects[pk]],
            **numbered.pools(figures, pools),
        }
    natures = {nature for x in powers.values() for nature in natures_of(rules, x)}
    described = {slug: _power(rules, x, natures) for slug, x in powers.items()}
    return entries, {"powers": described, **numbered.tables(member, sorted(kinds.items()))}
