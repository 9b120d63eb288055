"""A character's pools as lines of text. The figures are those of the phones' pack."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Effect
from conflicts.queries.board import Person
from conflicts.queries.options import powers_of
from conflicts.queries.pack.figures import figures_of
from conflicts.queries.pack.pools import Action, Pools, opposition_of
from conflicts.queries.pack.sides import Sides
from conflicts.queries.wording import with_details
from rulebook.core.dice import size
from rulebook.core.names import name_of
from rulebook.rulesets import describe, sentences
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.power_sentences import workings
from rulebook.rulesets.rules import Rules


def _figure(name: str, sides: Sides) -> str:
    """Against nobody in particular. No line ends between the name and its number."""
    return f"{name}:\xa0{size(sides[0].parts)}"


def _with_notes(name: str, sides: Sides) -> str:
    """Such as a weapon's damage."""
    return with_details(_figure(name, sides), [x.rstrip(".") for x in sides[0].notes])


def _resisted_with(power: Power) -> str:
    if power.attack:
        return _("Defence")
    names = [name_of(x) for x in power.against or [power.opposed_attribute or ""]]
    if power.opposition == "contested" and not power.against:
        names.append(_("Potency"))
    return " + ".join(names)


def _power(power: Power, action: Action) -> str:
    name = _figure(action.name, action.own) if action.own[0].parts else action.name
    details = [describe.cost(power)]
    if action.meets:
        details.insert(0, _("against %s") % _resisted_with(power))
    return f"{name} ({'; '.join(map(str, details))})"


def _defences(rules: Rules, pools: Pools) -> Iterator[str]:
    """And then her armour, once."""
    defences = {slug: pools.defences[slug] for slug in rules.tables.attacks}
    yield from (_figure(name_of(slug), sides) for slug, sides in defences.items())
    yield from dict.fromkeys(x.rstrip(".") for sides in defences.values() for x in sides[0].notes)


def _standing(person: Person) -> Iterator[str]:
    yield from (f"{x.name}\xa0{level}/{x.maximum}" for x, level in person.levels.items())
    yield "\xa0".join([_("Initiative"), str(size(person.initiative))])


def pools_in_words(
    member: Member, characters: Sequence[Character]
) -> dict[Character, dict[str, list[str]]]:
    """For each, her figures under their headings."""
    rules = member.rules
    met = {
        opposition_of(rules, x): _resisted_with(x) for x in rules.powers.values() if not x.attack
    }
    found = {}
    for figures in figures_of(member, characters).values():
        person = figures.person
        pools = figures.pools
        powers = [x for x in pools.actions if "power" in x.facts]
        attacks = [x for x in pools.actions if "attack" in x.facts]
        frenzy = [x for x in pools.actions if "frenzy" in x.facts]
        resists = {_figure(met[key], sides) for key, sides in pools.defences.items() if key in met}
        found[person.character] = {
            _("Now"): [*_standing(person), *map(str, person.conditions)],
            _("Attacks"): [_with_notes(x.name, x.own) for x in attacks],
            _("Defence against"): list(_defences(rules, pools)),
            _("Powers"): [_power(rules.powers[str(x.facts["power"])], x) for x in powers],
            _("Resists with"): [*sorted(resists), *(_figure(x.name, x.own) for x in frenzy)],
        }
    return found


def powers_in_words(member: Member, characters: Sequence[Character]) -> list[list[str]]:
    """The name, the test and the workings of each that they have, or that is in force."""
    rules = member.rules
    slugs = {x.slug for character in characters for x in powers_of(rules, character)}
    slugs.update(Effect.objects.known_to(member).values_list("power", flat=True))
    powers = sorted((x for x in rules.powers.values() if x.slug in slugs), key=lambda x: x.name)
    return [
        [x.name, workings(x), "\n".join(sentences.of_entry(rules, x)) or x.summary] for x in powers
    ]
