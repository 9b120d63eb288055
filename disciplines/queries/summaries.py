"""What each form that decides something shows, as lines for `check_shown`."""

from collections.abc import Iterable, Iterator

from django.db.models import QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.models import Character
from characters.queries.layout import KIND_NAMES, lineage
from disciplines.models import DowntimeAction, Drink, Period
from rulebook.character.sheet import kind_of, trait_name
from rulebook.core.refusals import Refusal
from rulebook.core.xp import number
from rulebook.learning.creation import Priced
from rulebook.learning.prices import RITUAL_KINDS, Purchase, Terms
from rulebook.learning.requests import label
from rulebook.rulesets.rules import Rules

Lines = Iterator[str]


def of_purchase(rules: Rules, purchase: Purchase, terms: Terms) -> Lines:
    """Without what the buyer fills in on that form: a dot's power, a name, a ritual's level."""
    if purchase.kind in RITUAL_KINDS:
        yield _("%(xp)s XP as the rate") % {"xp": number(terms.rate)}
    else:
        what = _("Dot %(n)d") % {"n": terms.rating}
        if purchase.kind not in rules.ruleset.named_kinds:
            what = label(rules, Purchase(purchase.trait), terms.rating)
        yield _("%(what)s, %(xp)s XP") % {"what": what, "xp": number(terms.cost)}
    if terms.actions:
        yield ngettext("%d action", "%d actions", terms.actions) % terms.actions
    if terms.drink:
        yield _("a drink")
    if terms.teacher:
        yield _("a teacher")


def of_request(agreed: bool, obstacles: Iterable[Refusal]) -> Lines:
    """A request is fixed at logging. So only this can change: what approving would overrule."""
    if agreed:
        yield _("The teacher has agreed")
    yield from (refusal.message for refusal in obstacles)


def of_drink(drink: Drink, bond: int | None) -> Lines:
    yield drink.get_status_display()
    if bond is not None:
        yield _("confirmed drinks from this donor: %(n)d") % {"n": bond}


def of_answer(action: DowntimeAction) -> Lines:
    if action.status == DowntimeAction.Status.HELD:
        yield _("the held answer “%(answer)s”") % {"answer": action.answer}


def of_held(actions: QuerySet[DowntimeAction]) -> Lines:
    for name, answer in actions.values_list("character__name", "answer"):
        yield f"{name}: {answer}"


def of_allowances(period: Period) -> Lines:
    for one in period.allowances.granted().select_related("character"):
        until = one.closes_at and one.closes_at.astimezone(period.chronicle.zone)
        text = f"{one.character}: +{one.extra_actions}"
        yield f"{text}, {date_format(until, 'j M Y, H:i')}" if until else text


def of_draft(
    rules: Rules, character: Character, earned: int, purchases: Iterable[tuple[str, Priced]]
) -> Lines:
    yield from (character.name, character.get_status_display(), lineage(rules, character.sheet))
    if chosen := character.chosen_discipline:
        yield _("Chosen Discipline: %(name)s") % {"name": trait_name(rules, f"discipline:{chosen}")}
    for trait, rating in sorted(character.traits.items()):
        name, kind = character.trait_name(rules, trait), kind_of(trait)
        name = f"{KIND_NAMES[kind]}: {name}" if kind in KIND_NAMES else name
        yield name if kind == "power" else f"{name} {rating}"
    yield _("%(xp)s XP earned") % {"xp": number(earned)}
    for what, priced in purchases:
        yield _("%(what)s, %(xp)s XP") % {"what": what, "xp": number(priced.terms.cost)}
    yield from (f"{name}: {text}" for name, text in character.details.items())
    yield from (*character.signs, character.public_notes, character.notes)
