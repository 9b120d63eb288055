"""What may stand in the way of giving XP, or of taking it away."""

from collections.abc import Iterator

from rulebook.core import xp
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.rulesets.rules import Rules


def monthly_cap(rules: Rules) -> int | None:
    cap = rules.house.monthly_xp_cap
    return None if cap is None else xp.hundredths(cap)


def room_under_cap(rules: Rules, this_month: int) -> int:
    cap = monthly_cap(rules)
    return xp.hundredths(xp.MAX_AMOUNT) if cap is None else max(cap - this_month, 0)


def check_cap(rules: Rules, name: str, amount: int, this_month: int) -> Iterator[Refusal]:
    if amount > (room := room_under_cap(rules, this_month)):
        message = _("%(name)s has room for %(room)s more XP under this month’s cap.")
        yield refuse("over-cap", message, name=name, room=xp.number(room))


def check_funds(name: str, cost: int, available: int) -> Iterator[Refusal]:
    if cost > max(available, 0):
        yield refuse(
            "not-enough-xp",
            _("This takes %(cost)s XP and %(name)s has %(available)s available: %(short)s short."),
            name=name,
            cost=xp.number(cost),
            available=xp.number(available),
            short=xp.number(cost - available),
        )


def toward_cap(this_month: int, amount: int) -> int:
    """A deduction frees room under the cap, but no more than the month's awards had used."""
    return max(this_month + amount, 0)


def check_not_visiting(name: str, visitor: bool) -> Iterator[Refusal]:
    if visitor:
        message = _(
            "%(name)s is a visitor, and earns and spends no XP here. Nobody overrules this."
        )
        yield refuse("visitor", message, name=name)
