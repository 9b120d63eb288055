"""The sides of a challenge, in a line each."""

from dataclasses import replace

from rulebook.character.sheet import starting_sheet
from rulebook.character.state import Source, State
from rulebook.play import challenges, results, workings
from rulebook.play.challenges import Attempt, Party
from rulebook.play.clash import find_trait
from tests.rulebook.dice import Loaded


def party(rules, creature="vampire", state=None, knows=(), options=(), has=None, **ratings):
    """`state["powers"]` are those that she has used on herself, with these `options`."""
    sheet = starting_sheet(rules, creature, ratings.pop("clan", ""))
    traits = {find_trait(rules, sheet, slug) or slug: dots for slug, dots in ratings.items()}
    sheet = sheet.with_ratings(traits | {f"power:{slug}": 1 for slug in knows} | (has or {}))
    state = dict(state or {})
    powers = [rules.powers[slug] for slug in state.pop("powers", ())]
    she = Party("She", sheet, State(**state))
    effects = []
    for power in powers:
        working = workings.on_target(rules, she, power, None, ["won", "paid"], options)
        effects.append(Source(power.slug, power.name, working.modifiers, working.outcomes))
    return replace(she, state=replace(she.state, effects=effects))


def settle(rules, own, other, *faces, **attempt):
    tried = Attempt(**attempt)
    pools = challenges.pools(rules, own, tried, other)
    return pools, results.result(rules, pools, tried, Loaded(*faces))
