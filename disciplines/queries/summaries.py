"""What each form that decides something shows, as lines for `check_shown`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from characters.models import Character
from characters.queries import story
from characters.queries.layout import lineage
from chronicles.queries.settings import KIND_NAMES
from disciplines.models import DowntimeAction, Drink, Help, Period
from rulebook.character.sheet import UNRATED, Sheet, kind_of, trait_name
from rulebook.core.refusals import Flag, Refusal
from rulebook.core.xp import number
from rulebook.learning.creation import Priced
from rulebook.learning.prices import RITUAL_KINDS, Purchase, Terms
from rulebook.learning.requests import label
from rulebook.rulesets.rules import Rules

Lines = Iterator[str]


def of_purchase(rules: Rules, purchase: Purchase, terms: Terms) -> Lines:
    """Without what the buyer fills in on that form: a dot's power, a name, a ritual's level."""
    if purchase.kind in RITUAL_KINDS and not rules.traits.entry(purchase.trait):
        yield _("%(xp)s XP a dot") % {"xp": number(terms.rate)}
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


def of_request(agreed: bool, remarks: Iterable[Refusal | Flag]) -> Lines:
    """A request is fixed at logging. So only its flags can change, and what would be overruled."""
    if agreed:
        yield _("The teacher has agreed")
    yield from (remark.message for remark in remarks)


def of_drink(drink: Drink, bond: int | None) -> Lines:
    yield drink.get_status_display()
    if bond is not None:
        yield _("confirmed drinks from this donor: %(n)d") % {"n": bond}


def of_draft_action(action: DowntimeAction) -> Lines:
    yield _("the draft “%(text)s”") % {"text": action.text}


def of_answer(action: DowntimeAction) -> Lines:
    if action.status == DowntimeAction.Status.ANSWERED:
        yield _("the sent answer “%(answer)s”") % {"answer": action.answer}
    elif action.answer:
        yield _("the saved answer “%(answer)s”") % {"answer": action.answer}
    if agreed := sum(x.status == Help.Status.AGREED for x in action.helpers.all()):
        yield _("helpers who have agreed: %(n)d") % {"n": agreed}
    if action.unread_by == DowntimeAction.Reader.STAFF:
        yield _("a new message from the player")


def of_held(actions: QuerySet[DowntimeAction]) -> Lines:
    for name, answer in actions.values_list("character__name", "answer"):
        yield f"{name}: {answer}"


def of_allowances(period: Period) -> Lines:
    for one in period.allowances.granted().select_related("character"):
        until = one.closes_at and one.closes_at.astimezone(period.chronicle.zone)
        text = f"{one.character}: +{one.extra_actions}"
        yield f"{text}, {date_format(until, 'j M Y, H:i')}" if until else text


def contents(
    rules: Rules, character: Character, sheet: Sheet, staff: bool = False
) -> dict[str, str]:
    """All that an approver judges, by name."""
    found = {_("Name"): character.name, _("Clan"): lineage(rules, sheet)}
    if sheet.chosen_discipline:
        found[_("Chosen Discipline")] = trait_name(rules, f"discipline:{sheet.chosen_discipline}")
    if domitor := character.domitor_id and character.domitor:
        found[_("Domitor")] = domitor.name if staff else character.name_on_sheet(domitor)
    for trait, rating in sorted(sheet.traits.items()):
        name = character.trait_name(rules, trait)
        kind = kind_of(trait)
        if kind not in rules.ruleset.choices:
            name = f"{KIND_NAMES[kind]}: {name}" if kind in KIND_NAMES else name
            found[name] = "✓" if kind in ("power", *UNRATED) else str(rating)
    for part, lines in story.particulars(rules, character, sheet).items():
        found[f"{part} ({_('text')})" if part in found else part] = "; ".join(lines)
    return found


class Change(NamedTuple):
    what: str
    before: str
    after: str


def changes(before: Mapping[str, str], after: Mapping[str, str]) -> list[Change]:
    both = (Change(x, before.get(x, ""), after.get(x, "")) for x in {**after, **before})
    return [change for change in both if change.before != change.after]


def of_draft(
    rules: Rules, character: Character, earned: int, purchases: Iterable[tuple[str, Priced]]
) -> Lines:
    yield character.get_status_display()
    yield from (f"{name} {x}" for name, x in contents(rules, character, character.sheet).items())
    yield _("%(xp)s XP earned") % {"xp": number(earned)}
    for what, priced in purchases:
        yield _("%(what)s, %(xp)s XP") % {"what": what, "xp": number(priced.terms.cost)}
    yield from (*character.signs, character.public_notes, character.notes)
