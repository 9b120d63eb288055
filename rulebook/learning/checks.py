"""Whether a purchase is allowed: by the sheet, and by the means at hand."""

from collections.abc import Iterator
from dataclasses import dataclass

from rulebook.character import grants
from rulebook.character.sheet import (
    UNRATED,
    Sheet,
    comes_with_dots,
    is_thin_blooded,
    knows,
    trait_name,
)
from rulebook.core.refusals import Flag, Refusal, flag, refuse
from rulebook.core.words import _
from rulebook.learning import listed, slots
from rulebook.learning.awards import check_funds
from rulebook.learning.listed import check_offered
from rulebook.learning.prices import (
    FREE,
    RITUAL_KINDS,
    Purchase,
    Terms,
    new_rating,
    power_price,
    rating_after,
    terms,
)
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Discipline, Power
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules

DISCIPLINE_MERITS = ("vampiric-discipline", "discipline-affinity")
MAX_RATING_FOR_XP = {"potency": 10, "humanity": 10} | dict.fromkeys(UNRATED, 1)
THRALL_DRINKS = 3
Refusals = Iterator[Refusal]


def bought(rules: Rules, sheet: Sheet, purchase: Purchase, paid: Terms | None = None) -> Sheet:
    """`paid` are the terms of a request, if it has been logged."""
    paid = paid or terms(rules, sheet, purchase)
    trait = purchase.trait
    ratings = {trait: rating_after(sheet, purchase, paid)}
    if purchase.power and not comes_with_dots(rules, rules.powers[purchase.power]):
        ratings[f"power:{purchase.power}"] = 1
    if paid.price == FREE and (unplaced := grants.unplaced_for(rules, sheet, trait, paid.times)):
        ratings[unplaced] = sheet.rating(unplaced) - paid.times
    after = sheet.with_ratings(ratings)
    return after if sheet.rating(trait) else grants.with_loresheet(rules, after, trait)


def check_purchase(
    rules: Rules, sheet: Sheet, purchase: Purchase, at_creation: bool = False
) -> Refusals:
    """The checks that need only the sheet, and no XP, actions or evidence."""
    if purchase.kind == "power":
        yield from _check_single_power(rules, sheet, rules.powers[purchase.slug])
    elif purchase.kind == "discipline":
        yield from check_dot(rules, sheet, rules.disciplines[purchase.slug])
        yield from _check_pick(rules, sheet, purchase)
    else:
        yield from _check_trait(rules, sheet, purchase, at_creation)


def _check_trait(rules: Rules, sheet: Sheet, purchase: Purchase, at_creation: bool) -> Refusals:
    trait = purchase.trait
    rating = new_rating(rules, sheet, purchase)
    if purchase.kind in ("potency", "coil", "scale", *RITUAL_KINDS):
        yield from _check_vampire(sheet)
    if purchase.kind in RITUAL_KINDS:
        if sheet.rating(trait):
            yield refuse("power-known", _("That one is already known. Choose another."))
        yield from check_art(rules, sheet, purchase.kind, rating)
    elif purchase.kind == "potency" and sheet.potency >= max_potency(rules, sheet) < 10:
        message = _("This generation or predator type allows Blood Potency %(most)d at most.")
        yield refuse("max-dots", message, most=max_potency(rules, sheet))
    else:
        most = MAX_RATING_FOR_XP.get(purchase.kind) or grants.most_dots(rules, trait)
        yield from _check_room(rules, sheet, trait, most)
    after = sheet.with_ratings({trait: rating})
    yield from listed.check_prerequisites(rules, after, trait, at_creation)
    granted = grants.with_loresheet(rules, after, trait)
    for each in (trait, *after.changes_to(granted)):  # grants skip prerequisites, and no more
        for listing in listed.listings_of(rules, each):
            yield from check_offered(listing)
        yield from listed.check_company(rules, granted, each)
    yield from listed.check_specialty(rules, after, trait)


def max_potency(rules: Rules, sheet: Sheet) -> int:
    _least, most = rules.ruleset.generations.get(sheet.rating("generation"), (0, 10))
    predator = grants.predator_of(rules, sheet)
    return min(most, predator.max_potency) if predator and predator.max_potency else most


def purchase_flags(
    rules: Rules, sheet: Sheet, purchase: Purchase, rating: int, at_creation: bool = False
) -> list[Flag]:
    after = sheet.with_ratings({purchase.trait: rating})
    found = [*listed.flags_of(rules, after, purchase.trait, at_creation, purchase.name)]
    for granted in after.changes_to(grants.with_loresheet(rules, after, purchase.trait)):
        found += (x for x in listed.flags_of(rules, after, granted) if x.code == "restricted")
    if not sheet.rating(purchase.trait) and listed.lacks_sphere(rules, purchase.trait):
        name = purchase.name or trait_name(rules, purchase.trait)
        found.append(flag("incomplete", _("%(name)s has no sphere."), name=name))
    if purchase.power:
        found += listed.flags_of(rules, after, f"power:{purchase.power}")
    return list(dict.fromkeys(found))


def _check_vampire(sheet: Sheet) -> Refusals:
    if sheet.creature != "vampire":
        yield refuse("not-a-vampire", _("Only vampires learn this way. Ask a storyteller."))


def _check_room(rules: Rules, sheet: Sheet, trait: str, most: int) -> Refusals:
    if sheet.rating(trait) >= most:
        message = _("%(name)s is as high as it goes. Choose something else.")
        yield refuse("max-dots", message, name=trait_name(rules, trait))


def is_offered(rules: Rules, power: Power) -> bool:
    return all(x.is_offered for x in listed.listings_of(rules, f"power:{power.slug}"))


def _check_alchemist(rules: Rules, sheet: Sheet, discipline: Discipline) -> Refusals:
    if discipline.price == "alchemy" and not is_thin_blooded(rules, sheet):
        message = _("Only thin-bloods learn %(name)s. Choose another Discipline.")
        yield refuse("not-thin-blooded", message, name=discipline.name)


def check_dot(rules: Rules, sheet: Sheet, discipline: Discipline) -> Refusals:
    """Whether the next dot is open to this character, whatever power is picked with it."""
    yield from _check_vampire(sheet)
    yield from check_offered(discipline)
    yield from _check_room(rules, sheet, f"discipline:{discipline.slug}", 5)
    yield from check_blood(rules, sheet, discipline)


def check_blood(rules: Rules, sheet: Sheet, discipline: Discipline) -> Refusals:
    """Only thin-bloods learn Alchemy. They need a merit for any other Discipline."""
    yield from _check_alchemist(rules, sheet, discipline)
    if discipline.price != "alchemy" and is_thin_blooded(rules, sheet):
        has_merit = sheet.has_merit(*DISCIPLINE_MERITS)
        if not has_merit:
            yield refuse(
                "merit-needed", _("A thin-blood needs the Discipline Affinity merit first.")
            )
        if sheet.chosen_discipline != discipline.slug and (has_merit or sheet.chosen_discipline):
            message = _(
                "A thin-blood learns only the Discipline chosen with the merit. "
                "A storyteller records that choice on the sheet."
            )
            yield refuse("not-chosen-discipline", message)


def _check_pick(rules: Rules, sheet: Sheet, purchase: Purchase) -> Refusals:
    name = rules.disciplines[purchase.slug].name
    if not purchase.power:
        if rules.ruleset.picks_powers:
            yield refuse("power-needed", _("Pick the %(name)s power for this dot."), name=name)
        return
    power = slots.picked_with(rules, rules.powers[purchase.power], purchase.slug)
    if power.discipline != purchase.slug:
        message = _("%(power)s is not listed under %(name)s. Pick a power that is.")
        yield refuse("wrong-discipline", message, power=power.name, name=name)
    yield from check_power(rules, sheet, power, sheet.dots(purchase.slug) + 1)


def check_power(rules: Rules, sheet: Sheet, power: Power, dots: int) -> Refusals:
    """Whether a power can join a sheet that has `dots` in its Discipline."""
    yield from check_offered(power)
    if knows(rules, sheet, power):
        yield refuse(
            "power-known", _("%(power)s is already known. Pick another."), power=power.name
        )
    yield from check_needs(rules, sheet, power, dots)


def check_needs(rules: Rules, sheet: Sheet, power: Power, dots: int) -> Refusals:
    """A power's prerequisites, which must stay met for as long as it is held."""
    if power.discipline and power.level > dots:
        message = _("%(power)s is level %(level)d. Reach that many dots first.")
        yield refuse("power-too-high", message, power=power.name, level=power.level)

    if not (power.amalgam or power.prerequisite_dots or power.prerequisite_powers):
        return
    unmet = _("%(power)s needs %(what)s first.")
    if power.amalgam and sheet.dots(power.amalgam.discipline) < power.amalgam.dots:
        what = describe.dots(rules, (power.amalgam,))
        yield refuse("amalgam-unmet", unmet, power=power.name, what=what)
    missing = [
        describe.dots(rules, choice)
        for choice in power.prerequisite_dots
        if all(sheet.dots(option.discipline) < option.dots for option in choice)
    ] + [
        describe.powers(rules, choice)
        for choice in power.prerequisite_powers
        if not any(knows(rules, sheet, rules.powers[slug]) for slug in choice)
    ]
    if missing:
        what = _(", and ").join(missing)
        yield refuse("prerequisite-unmet", unmet, power=power.name, what=what)


def _check_single_power(rules: Rules, sheet: Sheet, power: Power) -> Refusals:
    price = power_price(rules, sheet, power)
    if power.discipline:
        yield from check_offered(rules.disciplines[power.discipline])
    if price == "ghoul_power":
        yield from check_power(rules, sheet, power, max(sheet.dots(power.discipline), 1))
        yield from _check_alchemist(rules, sheet, rules.disciplines[power.discipline or ""])
        return
    yield from _check_vampire(sheet)
    power = slots.in_any_empty_dot(rules, sheet, power) or power
    yield from check_power(rules, sheet, power, sheet.dots(power.discipline))
    if power.discipline and not price:
        message = _("%(power)s is not sold on its own. It comes with a dot of %(name)s.")
        name = rules.disciplines[power.discipline].name
        yield refuse("dot-needed", message, power=power.name, name=name)


def check_art(rules: Rules, sheet: Sheet, kind: str, level: int) -> Refusals:
    """A ritual or ceremony needs its level in the Discipline."""
    arts = [x for x in rules.disciplines.values() if x.rites == kind]
    if all(sheet.dots(art.slug) < level for art in arts):
        message = _("Level %(level)d needs %(name)s %(level)d first.")
        name = _(" or ").join(art.name for art in arts)
        yield refuse("power-too-high", message, level=level, name=name)


@dataclass(frozen=True)
class Resources:
    """What a character brings to a purchase, besides the sheet."""

    name: str
    xp: int
    actions_left: int | None  # None while no period is open to them
    resonance: str = ""
    drink: bool = False  # one that is confirmed, unused, and of this Discipline
    teacher: bool = False  # named; whether they qualify is checked when they consent


def check_actions(name: str, needed: int, left: int | None) -> Refusals:
    if needed and left is None:
        message = _("No downtime period is open. Wait for a storyteller to open one.")
        yield refuse("no-open-period", message)
    elif left is not None and needed > max(left, 0):
        message = _(
            "Downtime actions needed: %(needed)d. %(name)s has %(left)d left. "
            "Withdraw something, or wait for the next period."
        )
        yield refuse("no-actions-left", message, name=name, needed=needed, left=max(left, 0))


def check_means(rules: Rules, purchase: Purchase, terms: Terms, means: Resources) -> Refusals:
    name = trait_name(rules, purchase.trait)
    yield from check_actions(means.name, terms.actions, means.actions_left)
    yield from check_funds(means.name, terms.cost, means.xp)
    if terms.resonance and means.resonance != terms.resonance:
        blood = translated(rules.ruleset.resonances[terms.resonance])
        message = _("Feed for %(name)s on this: %(blood)s.")
        yield refuse("wrong-resonance", message, name=name, blood=blood)
    if terms.drink and not means.drink:
        message = _(
            "%(name)s is out-of-clan. Log a drink from a vampire who has it, and get it confirmed."
        )
        yield refuse("drink-needed", message, name=name)
    if terms.teacher and not means.teacher:
        message = _("The first dot of %(name)s has to be taught. Name a teacher.")
        yield refuse("teacher-needed", message, name=name)


def check_agreed(terms: Terms, agreed: bool) -> Refusals:
    if terms.teacher and not agreed:
        message = _("The teacher has not agreed yet. Wait for their player, or a storyteller.")
        yield refuse("teacher-has-not-agreed", message)


def check_donor(rules: Rules, donor: Sheet, discipline: str) -> Refusals:
    if donor.creature != "vampire":
        yield refuse("donor-not-vampire", _("The donor is not a vampire. It takes another donor."))
    if discipline and not donor.dots(discipline):
        message = _("The donor has no %(name)s. It takes another donor.")
        yield refuse("donor-lacks-discipline", message, name=rules.disciplines[discipline].name)


def teaching_clans(rules: Rules, discipline: str) -> list[str] | None:
    """The clans that can teach a Discipline, or None where anybody who has it can."""
    if not rules.ruleset.teacher_in_clan:
        return None
    return [slug for slug, clan in rules.clans.items() if discipline in clan.disciplines]


def check_teacher(rules: Rules, teacher: Sheet, discipline: str) -> Refusals:
    clans = teaching_clans(rules, discipline)
    in_clan = clans is None or teacher.clan in clans
    if not (teacher.creature == "vampire" and teacher.dots(discipline) and in_clan):
        message = (
            _("A teacher must be a vampire who has %(name)s. Decline this lesson.")
            if clans is None
            else _("A teacher must have %(name)s, and have it in-clan. Decline this lesson.")
        )
        yield refuse("teacher-not-qualified", message, name=rules.disciplines[discipline].name)


def check_not_own(own: bool) -> Refusals:
    if own:
        message = _("You play this character. Leave it to another storyteller.")
        yield refuse("own-character", message)


def check_active(name: str, active: bool) -> Refusals:
    if not active:
        message = _("%(name)s is not in play.")
        yield refuse("not-in-play", message, name=name)
