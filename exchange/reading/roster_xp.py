"""A roster's columns of XP. Any two of earned, spent and unspent give the third."""

from django.utils.translation import gettext as _

from exchange.reading.builder import SheetBuilder
from exchange.reading.cells import short
from exchange.reading.values import Column
from rulebook.core import xp


def settle_xp(builder: SheetBuilder, given: list[tuple[Column, int]]) -> None:
    reading = builder.reading
    totals = _one_of_each(builder, given)
    beats = totals.pop("beats", 0) * xp.BEAT // 100
    if beats:
        reading.warn(_("Each Beat is a fifth of an XP, and adds to what is earned and unspent."))
    if "xp" in totals:
        _place_bare_xp(builder, totals)
    if not (totals or beats):
        return
    spent = abs(totals.get("spent", 0))
    earned = totals.get("earned", max(totals.get("available", 0) + spent, 0))
    available = totals.get("available", earned - spent)
    if totals.keys() == {"earned"}:
        reading.warn(_("Where the file gives only XP earned, all of it is taken as unspent."))
    if totals.keys() == {"available"}:
        builder.warn(_("Only unspent XP is given, so that is also taken as all that was earned."))
    if "spent" in totals and earned - spent != available:
        wrong = reading.ask(
            "wrong-total",
            _("%(name)s: %(earned)s XP earned less %(spent)s spent is not the %(left)s left."),
            {
                "spent": _("XP spent is wrong"),
                "unspent": _("XP left is wrong"),
                "earned": _("XP earned is wrong"),
            },
            name=builder.incoming.name,
            earned=xp.number(earned),
            spent=xp.number(spent),
            left=xp.number(available),
        )
        if wrong == "unspent":
            available = earned - spent
        elif wrong == "earned":
            earned = available + spent
    builder.incoming.earned = earned + beats
    builder.incoming.available = available + beats


def _one_of_each(builder: SheetBuilder, given: list[tuple[Column, int]]) -> dict[str, int]:
    totals: dict[str, int] = {}
    first: dict[str, Column] = {}
    for column, amount in given:
        earlier = first.setdefault(column.meaning, column)
        if earlier is column:
            totals[column.meaning] = amount
        elif column.chosen and column.meaning != "available":  # set to be a further award or spend
            totals[column.meaning] += amount
        elif amount != totals[column.meaning]:
            names = {"first": short(earlier.heading), "second": short(column.heading)}
            answer = builder.reading.ask(
                f"column-{column.key}",
                _("%(name)s: “%(first)s” and “%(second)s” disagree."),
                {
                    "first": _("Take “%(first)s”") % names,
                    "second": _("Take “%(second)s”") % names,
                    "both": _("Add them up"),
                },
                name=builder.incoming.name,
                **names,
            )
            if answer == "second":
                totals[column.meaning] = amount
            elif answer == "both":
                totals[column.meaning] += amount
    return totals


def _place_bare_xp(builder: SheetBuilder, totals: dict[str, int]) -> None:
    """For a column that says only XP."""
    amount = totals.pop("xp")
    if {"earned", "available"} <= totals.keys():
        builder.detail("XP", str(xp.number(amount)))
        message = _("A column that says only XP is taken as text.")
    elif "earned" in totals:
        totals["available"] = amount
        message = _("A column that says only XP is taken as unspent.")
    elif totals.get("spent") and "available" not in totals:
        meaning = builder.reading.ask(
            "bare-xp",
            _("A column says only XP. It may be all that was earned, or what is left."),
            {"earned": _("All that was earned"), "available": _("What is left")},
        )
        totals[meaning] = amount
        return
    else:
        totals["earned"] = amount
        message = _("A column that says only XP is taken as earned.")
    builder.reading.warn(message)
