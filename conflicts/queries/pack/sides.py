"""One side of a challenge, worked out ahead for a phone that can only look it up and add it up."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulebook.character.in_force import Tick
from rulebook.character.state import Source
from rulebook.core.dice import Part, size
from rulebook.play.challenges import Party
from rulebook.play.pools import OF_A_BLOW, OF_A_WOUND, OF_AN_ATTACK, Pool
from rulebook.play.results import result_facts
from rulebook.rulesets import sentences
from rulebook.rulesets.circumstances import group_of
from rulebook.rulesets.modifiers import Modifier
from rulebook.rulesets.rules import Rules


class Offer(NamedTuple):
    """A tick, and what it would change."""

    slug: str
    label: str
    one_of: str  # names the choices of which only one is made
    by: int
    other_by: int
    notes: tuple[str, ...]


class Side(NamedTuple):
    parts: tuple[Part, ...] = ()
    others: tuple[Part, ...] = ()  # what it adds to the other side's pool
    notes: tuple[str, ...] = ()
    ticks: tuple[Offer, ...] = ()
    edge: int = 0  # is added to its size where that decides whether a win is critical
    is_foregone: bool = False  # something in force settles it, whatever is thrown
    is_contest: bool = False  # it is rolled too, and is not taken off the other side's dice


# A side against nobody, and then against each kind of opponent. The last stands for all later ones.
Sides = tuple[Side, ...]
Opponents = Sequence[Party | None]


def _about_damage(rules: Rules, pool: Pool) -> list[str]:
    if not (force := pool.force):
        return []
    figures: Sequence[str] = ()
    if "attack" in force.facts:
        figures = (*OF_AN_ATTACK, *OF_A_BLOW)
    elif "defence" in force.facts:
        figures = ("armour", "ballistic", *OF_A_WOUND)
    found = []
    for applied in force.of(*figures):
        settled = Modifier.model_construct(changes=applied.modifier.changes, by=applied.amount)
        found.append(f"{applied.source.name}: {sentences.modifier(rules, settled)}")
    for source, outcome in force.given(*result_facts(True)).outcomes("challenge"):
        found.append(f"{source.name}: {sentences.outcome(rules, outcome)}")
    return found


def side(rules: Rules, pool: Pool, others: Sequence[Part] = (), notes: Sequence[str] = ()) -> Side:
    added = [Part(x.source.name, x.amount) for x in pool.of("other-pool") if x.amount]
    said = [*pool.reminders, *_about_damage(rules, pool), *notes]
    return Side(
        tuple(pool.parts),
        (*added, *others),
        tuple(dict.fromkeys(said)),
        edge=pool.total("critical"),
        is_foregone=bool(pool.of("succeeds") or pool.of("fails")),
    )


def with_offers(plain: Side, ticks: Sequence[Tick], ticked: Callable[[str], Side]) -> Side:
    offers = []
    for tick in ticks:
        changed = ticked(tick.slug)
        offers.append(
            Offer(
                tick.slug,
                tick.label,
                tick.source if tick.kind == "choice" else "",
                size(changed.parts) - size(plain.parts),
                size(changed.others) - size(plain.others),
                tuple(x for x in changed.notes if x not in plain.notes),
            )
        )
    return plain._replace(ticks=tuple(offers))


def goes_by_opponent(sources: Sequence[Source]) -> bool:
    clauses = (x for source in sources for x in (*source.modifiers, *source.outcomes))
    return any(group_of(name) == "target" for x in clauses for name in (*x.when, *x.unless))


def against_each(opponents: Opponents, against: Callable[[Party | None], Side]) -> Sides:
    found = [against(x) for x in opponents]
    while len(found) > 1 and found[-1] == found[-2]:
        found.pop()
    return tuple(found)
