"""Requests that build on one another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rulebook.character.sheet import UNRATED, Changes, Sheet, trait_name
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.learning.checks import bought
from rulebook.learning.legality import check_buying, new_breaches
from rulebook.learning.prices import FREE, RITUAL_KINDS, Purchase, Terms, rating_after, terms
from rulebook.rulesets.rules import Rules


@dataclass(frozen=True)
class Logged:
    purchase: Purchase
    terms: Terms


def project(rules: Rules, sheet: Sheet, queue: Sequence[Logged]) -> Sheet:
    """The sheet as it will be if all of these are approved."""
    for logged in queue:
        sheet = bought(rules, sheet, logged.purchase, logged.terms)
    return sheet


def _as_when_logged(rules: Rules, logged: Logged) -> Rules:
    """A pick that only `amalgam_slot` allowed stays allowed."""
    purchase = logged.purchase
    second = rules.powers[purchase.power].amalgam if purchase.power else None
    with_second = second and second.discipline == purchase.slug
    if with_second or (purchase.kind == "power" and logged.terms.price == FREE):
        return rules.with_house(rules.house.model_copy(update={"amalgam_slot": "either"}))
    return rules


def _obstacles(rules: Rules, sheet: Sheet, logged: Logged) -> dict[str, Refusal]:
    rules = _as_when_logged(rules, logged)
    found = check_buying(rules, sheet, logged.purchase)
    now = terms(rules, sheet, logged.purchase)
    then = logged.terms
    moved = rating_after(sheet, logged.purchase, then) != then.rating
    if moved or (then.price == FREE and now.price != FREE):
        message = _(
            "The sheet has changed since this was priced. Reject it, to be requested again."
        )
        found.append(refuse("sheet-changed", message))
    return {refusal.code: refusal for refusal in found}


def check_turn(
    rules: Rules, sheet: Sheet, earlier: Sequence[Logged], logged: Logged
) -> list[Refusal]:
    """What stops a request being approved now, given the earlier ones that are still pending."""
    now = _obstacles(rules, sheet, logged)
    if not (now and earlier):
        return list(now.values())
    in_turn = _obstacles(rules, project(rules, sheet, earlier), logged)
    found = [refusal for code, refusal in now.items() if code in in_turn]
    if now.keys() - in_turn.keys():
        message = _("This builds on an earlier request. Decide that one first.")
        found.append(refuse("earlier-request-pending", message))
    return found


def resting_on(rules: Rules, sheet: Sheet, first: Logged, later: Sequence[Logged]) -> list[int]:
    """The indexes in `later` of those that depend on `first`. `sheet` is from before `first`."""
    return _falling(rules, bought(rules, sheet, first.purchase, first.terms), sheet, later)


def _falling(rules: Rules, with_it: Sheet, without: Sheet, later: Sequence[Logged]) -> list[int]:
    falling = []
    for index, logged in enumerate(later):
        if _obstacles(rules, without, logged).keys() - _obstacles(rules, with_it, logged).keys():
            falling.append(index)
        else:
            without = bought(rules, without, logged.purchase, logged.terms)
        with_it = bought(rules, with_it, logged.purchase, logged.terms)
    return falling


def check_reversal(
    rules: Rules,
    sheet: Sheet,
    changes: Changes,
    pending: Sequence[Logged],
    before_edit: Sheet | None = None,
) -> Iterator[Refusal]:
    """Whether a purchase or an edit, which made these changes, can be taken back.

    An edit's reversal may restore whatever the sheet held against the lists `before_edit`.
    """
    without = sheet.after(sheet.undoing(changes))
    moved = [
        trait_name(rules, key) for key, (_old, new) in changes.items() if sheet.value(key) != new
    ]
    waiting = [pending[index] for index in _falling(rules, sheet, without, pending)]
    broken = [x.message for x in new_breaches(rules, sheet, without, before_edit)]
    if moved:
        message = _("Changed again since: %(what)s. Take the later change back first.")
        yield refuse("later-purchase-depends", message, what=", ".join(moved))
    elif broken:
        message = _("The sheet depends on this. %(what)s Take the later change back first.")
        yield refuse("later-purchase-depends", message, what=" ".join(broken))
    if waiting:
        names = ", ".join(label(rules, x.purchase, x.terms.rating) for x in waiting)
        message = _("A waiting request depends on this. Reject or withdraw it first: %(what)s.")
        yield refuse("later-purchase-depends", message, what=names)


def label(rules: Rules, purchase: Purchase, rating: int) -> str:
    """“Dominate 2 (Mesmerize)”, “Body of Will”, “Haven 1”."""
    name = purchase.name or trait_name(rules, purchase.trait)
    if purchase.kind in ("power", *UNRATED):
        return name
    if purchase.kind in RITUAL_KINDS:
        return _("%(name)s (level %(level)d)") % {"name": name, "level": rating}
    picked = f" ({rules.powers[purchase.power].name})" if purchase.power else ""
    return f"{name} {rating}{picked}"
