"""One check for each kind of finding. They read recorded facts, never today's prices."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from operator import attrgetter, itemgetter
from typing import Any

from rulebook.character import history
from rulebook.character.history import AWARD, EDIT, OPENING, PLAY, PURCHASE, REWRITE, SPEND
from rulebook.character.sheet import IDENTITY, Sheet, slug_of
from rulebook.core.rule_names import broken_rules
from rulebook.core.words import _
from rulebook.core.xp import number
from rulebook.learning.audit.books import Books, Evidence, Line, is_history
from rulebook.learning.awards import toward_cap
from rulebook.learning.legality import breaches, excused
from rulebook.rulesets.rules import Rules

Found = Iterator[tuple[str, list[Line]]]  # a message, and the entries behind it
ATTENDING = re.compile(r"\b(attend\w*|came|door|check(ed)?[- ]?in|game|present)\b")
TYPED_UP_WITHIN = timedelta(days=27)  # a later award is probably for next month's game


def _is_opening(line: Line) -> bool:
    return line.kind == OPENING or is_history(line)


def _who(line: Line) -> str:
    return line.who or _("a former member")


def overspent(books: Books, rules: Rules) -> Found:
    """Older books are often out of order, so of them only the final balance is asked."""
    balance = 0
    dips = []
    for line in books.lines:
        balance += line.xp
        if balance < 0 and line.xp < 0 and not (line.number in books.reversed or is_history(line)):
            dips.append((line, balance))
    if balance < 0 and not dips:
        dips = [([line for line in books.lines if line.xp < 0][-1], balance)]
    message = _("“%(what)s” left the balance %(short)s XP below zero.")
    for line, low in dips:
        yield message % {"what": line.reason, "short": number(-low)}, [line]


def price_mismatch(books: Books, rules: Rules) -> Found:
    by_number = {line.number: line for line in books.lines}
    spent = 0
    for line in books.lines:
        if line.kind == REWRITE and line.xp != spent:
            message = _("A rewrite refunded %(back)s XP, but %(spent)s had been spent.")
            yield message % {"back": number(line.xp), "spent": number(spent)}, [line]
        spent -= 0 if line.kind == AWARD else line.xp
        if line.reverses in by_number and line.xp != -(first := by_number[line.reverses]).xp:
            message = _("“%(what)s” moved %(paid)s XP, but undoing it moved %(back)s.")
            facts = {"what": first.reason, "paid": number(first.xp), "back": number(line.xp)}
            yield message % facts, [first, line]
    for line in books.purchases:
        if not (terms := line.terms):
            continue
        request = books.evidence.get(line.number)
        logged = (request and request.terms) or terms
        prices = {terms.cost, logged.cost} - {-line.xp}
        reached = line.changes.get(request.trait, [0, None])[1] if request else None
        if prices:
            message = _("“%(what)s” was priced at %(price)s XP, but %(paid)s was paid.")
            facts = {"what": line.reason, "price": number(prices.pop()), "paid": number(-line.xp)}
            yield message % facts, [line]
        elif reached not in (None, terms.rating):
            message = _("“%(what)s” was priced for rating %(priced)d, but gave rating %(got)d.")
            yield message % {"what": line.reason, "priced": terms.rating, "got": reached}, [line]


def _entitled(line: Line, request: Evidence | None) -> bool:
    """Whether the entry changes only what its kind may."""
    if line.kind == PURCHASE and request:
        bought = {request.trait, f"power:{request.power}", *line.facts.get("grants", ())}
        return line.changes.keys() <= bought
    if line.kind == PLAY:
        return line.changes.keys() == {"humanity"}
    return line.kind in (OPENING, EDIT, PURCHASE, REWRITE)


def dots_unaccounted(books: Books, rules: Rules) -> Found:
    def in_words(changes: dict[str, Any]) -> str:
        return ", ".join(history.in_words(rules, books.sheet, books.names, changes))

    values: dict[str, Any] = dict.fromkeys(IDENTITY, "")
    for line in books.lines:
        if not line.changes:
            continue
        # A later entry starts from the tampered sheet, and would otherwise cover the gap.
        gaps = {}
        for key, (old, new) in line.changes.items():
            if old != values.get(key, 0):
                gaps[key] = [values.get(key, 0), old]
            values[key] = new
        if gaps:
            message = _("Before “%(what)s” the sheet changed with no entry: %(gaps)s.")
            yield message % {"what": line.reason, "gaps": in_words(gaps)}, [line]
        elif not _entitled(line, books.evidence.get(line.number)):
            message = _("“%(what)s” changed more than was bought: %(changes)s.")
            yield message % {"what": line.reason, "changes": in_words(line.changes)}, [line]
    identity = {key: values.pop(key) for key in IDENTITY}
    sheet = books.sheet
    replayed = Sheet(**identity, traits=values)
    if replayed != sheet and (gaps := replayed.with_ratings({}).changes_to(sheet)):
        yield _("The sheet differs from its history: %(gaps)s.") % {"gaps": in_words(gaps)}, []


def _opening_sheet(books: Books) -> Sheet:
    """As she was made, imported or last rewritten."""
    openings = [x for x in books.lines if x.kind in (OPENING, REWRITE) and x.changes]
    # An upgrade wrote these, perhaps long after, for choices that she was made with as text.
    late = {x.number for x in openings if "from_details" in x.facts}
    last = max((x.number for x in openings if x.number not in late), default=0)
    return history.replay(x.changes for x in books.lines if x.number <= last or x.number in late)


def illegal_sheet(books: Books, rules: Rules) -> Found:
    """By today's catalogue. A draft is checked when it is approved."""
    if books.is_unapproved or not (found := breaches(rules, books.sheet)):
        return
    allowed = excused(rules, _opening_sheet(books))
    if messages := [x.message for key, x in found.items() if key not in allowed]:
        what = " ".join(dict.fromkeys(messages))
        yield _("The sheet breaks the rules. %(what)s") % {"what": what}, []


def _lacking(line: Line, request: Evidence | None) -> list[str]:
    if not request or not (terms := line.terms):
        return [_("a request")]
    gaps = []
    if terms.actions and not request.in_period:
        gaps.append(({"no-open-period"}, _("a downtime period")))
    if terms.resonance not in ("", request.resonance):
        gaps.append(({"wrong-resonance"}, _("the right Resonance")))
    if terms.drink and not (request.drank and request.drink_of == slug_of(request.trait)):
        gaps.append(({"drink-needed"}, _("a confirmed drink")))
    if terms.teacher and not request.taught:
        gaps.append(({"teacher-needed", "teacher-has-not-agreed"}, _("a teacher’s consent")))
    # What a storyteller waived is listed as an override instead.
    return [what for waivers, what in gaps if waivers.isdisjoint(line.overruled)]


def missing_evidence(books: Books, rules: Rules) -> Found:
    for line in books.purchases:
        if gaps := _lacking(line, books.evidence.get(line.number)):
            message = _("“%(what)s” lacks %(gaps)s.")
            yield message % {"what": line.reason, "gaps": ", ".join(gaps)}, [line]


def _unapproved_opening(books: Books) -> list[Line]:
    """What its own player entered or imported, on a sheet that never went through approval."""
    lines: list[Line] = []
    unsettled = books.is_unapproved or books.provisional
    for line in () if unsettled else books.lines:
        if line.kind == OPENING and not line.changes:
            return []
        if line.own and _is_opening(line):
            lines.append(line)
    return lines


def self_approved(books: Books, rules: Rules) -> Found:
    """A check-in is exempt, and so is an award that another player shares."""
    if lines := _unapproved_opening(books):
        yield _("The starting sheet or XP was entered by whoever plays the character."), lines[-1:]
    for line in books.lines:
        if not (line.own or line.overruled):
            continue
        shared = line.facts.get("among", 1) > 1 or "game" in line.facts
        shared = shared or "ready_made" in line.facts  # staff confirmed the death behind its share
        exempt = shared or (_is_opening(line) and ("carried" not in line.facts or line.reverses))
        if (line.own and not exempt) or "own-character" in line.overruled:
            message = _("“%(what)s” was decided by whoever plays the character.")
            yield message % {"what": line.reason}, [line]


def override(books: Books, rules: Rules) -> Found:
    for line in books.lines:
        if line.overruled:
            message = _("“%(what)s”, entered by %(who)s, breaks a rule (%(rules)s): “%(why)s”")
            facts = {
                "what": line.reason,
                "rules": broken_rules(line.overruled),
                "why": line.override,
            }
        elif line.kind == EDIT and not line.reverses:
            message = _("%(who)s edited the sheet directly (%(what)s): “%(why)s”")
            changes = history.in_words(rules, books.sheet, books.names, line.changes)
            if line.xp:
                changes.append(_("%(xp)s XP refunded") % {"xp": number(line.xp)})
            facts = {"what": ", ".join(changes), "why": line.reason}
        elif (request := books.evidence.get(line.number)) and request.waived:
            message = _("“%(what)s” depends on a drink or a lesson that a storyteller overruled.")
            facts = {"what": line.reason}
        elif line.kind == SPEND and line.xp > 0 and not is_history(line):
            message = _("%(who)s refunded %(xp)s XP with no purchase to undo: “%(why)s”")
            facts = {"xp": str(number(line.xp)), "why": line.reason}
        else:
            continue
        yield message % {"who": _who(line), **facts}, [line]


def over_cap(books: Books, rules: Rules) -> Found:
    if all(line.facts.get("cap") is None for line in books.awards):
        return
    months = Counter[date]()
    over = []
    for line in books.awards:
        month = books.day(line).replace(day=1)
        cap = line.facts.get("cap")
        months[month] = toward_cap(months[month], line.xp)
        if cap is not None and line.xp > 0 and months[month] > cap:
            over.append((line, month, months[month], cap))
    message = _("“%(what)s” brought the month to %(total)s XP, over the cap of %(cap)s.")
    for line, month, total, cap in over:
        if months[month] > cap:  # unless a deduction has put it right
            facts = {"what": line.reason, "total": number(total), "cap": number(cap)}
            yield message % facts, [line]


def _words(line: Line) -> str:
    return " ".join(line.reason.casefold().split())


def _occasion(line: Line) -> frozenset[str]:
    """“Attended the Elysium”, “Elysium attendance” and “Elysium” are one."""
    text = line.facts.get("occasion", line.reason).casefold()
    words = re.findall(r"\w+", ATTENDING.sub("", text))
    return frozenset(words) - {"the", "at", "to", "for", "in", "xp"}


def _repeats(line: Line, day: date, check_in: Line, its_day: date) -> bool:
    """Whether an award by hand may be this check-in in other words."""
    if day != its_day:
        return _occasion(line) == _occasion(check_in)
    return bool(ATTENDING.search(_words(line))) or _occasion(check_in) <= _occasion(line)


def _award(line: Line) -> dict[str, object]:
    return {"xp": number(line.xp), "what": line.reason}


def duplicate_award(books: Books, rules: Rules) -> Found:
    awards = [(line, books.day(line)) for line in books.awards if line.xp > 0]
    check_ins = sorted((x for x in awards if "game" in x[0].facts), key=itemgetter(1))
    seen: dict[object, Line] = {}
    for line, day in awards:
        alike = seen.setdefault((line.xp, day, _words(line)), line)
        same_game = seen.setdefault(game, line) if (game := line.facts.get("game")) else line
        if (first := same_game if alike is line else alike) is not line:
            yield _("%(xp)s XP for “%(what)s” was awarded twice.") % _award(line), [first, line]
        elif check_ins and "game" not in line.facts:
            start = bisect_left(check_ins, day - TYPED_UP_WITHIN, key=itemgetter(1))
            end = bisect_right(check_ins, day, key=itemgetter(1))
            for check_in, its_day in reversed(check_ins[start:end]):
                if check_in.xp == line.xp and _repeats(line, day, check_in, its_day):
                    pair = sorted((check_in, line), key=attrgetter("number"))
                    yield _("%(xp)s XP for “%(what)s” may repeat a check-in.") % _award(line), pair
                    break


CHECKS: dict[str, Callable[[Books, Rules], Found]] = {
    "overspent": overspent,
    "price-mismatch": price_mismatch,
    "dots-unaccounted": dots_unaccounted,
    "illegal-sheet": illegal_sheet,
    "missing-evidence": missing_evidence,
    "self-approved": self_approved,
    "override": override,
    "over-cap": over_cap,
    "duplicate-award": duplicate_award,
}


def finding_names() -> dict[str, str]:
    return {
        "overspent": _("Overspent"),
        "price-mismatch": _("Wrong price paid"),
        "dots-unaccounted": _("Unexplained dots"),
        "illegal-sheet": _("Sheet breaks the rules"),
        "missing-evidence": _("Bought without what it needs"),
        "self-approved": _("Approved by own player"),
        "override": _("Storyteller’s exception"),
        "over-cap": _("Over the monthly cap"),
        "duplicate-award": _("Awarded twice"),
    }
