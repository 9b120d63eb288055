"""Each refusal's code in a few words, for the records that say which rule was overruled."""

from collections.abc import Iterable

from rulebook.core.words import _


def rule_names() -> dict[str, str]:
    return {
        "amalgam-unmet": _("the amalgam’s other Discipline is missing"),
        "background-spent": _("the Background is already used"),
        "banned": _("it is banned"),
        "body-location-needed": _("nobody said where the body lies"),
        "cannot-act": _("the character cannot act"),
        "cannot-mend": _("the character cannot mend"),
        "cannot-pay": _("the cost cannot be paid"),
        "creation-unmet": _("the starting dots are not as the rules give"),
        "deadline-passed": _("the deadline has passed"),
        "donor-lacks-discipline": _("the donor lacks the Discipline"),
        "donor-not-vampire": _("the donor is not a vampire"),
        "dot-needed": _("the power has no dot"),
        "drink-needed": _("there was no drink"),
        "earlier-request-pending": _("an earlier request is waiting"),
        "excluded": _("two traits rule each other out"),
        "immune": _("the character is immune"),
        "later-purchase-depends": _("a later purchase depends on it"),
        "max-dots": _("too many dots"),
        "merit-needed": _("a merit is missing"),
        "night-ended": _("that night has ended"),
        "no-actions-left": _("no downtime actions are left"),
        "no-focus": _("the target was not paying attention"),
        "no-line-of-sight": _("the target is out of sight"),
        "no-gap": _("the sheet has no room for it"),
        "no-open-period": _("no downtime period is open"),
        "no-test": _("no test is called for"),
        "no-willpower": _("no Willpower is left"),
        "not-a-vampire": _("the character is not a vampire"),
        "not-aware": _("the character is unaware"),
        "not-chosen-discipline": _("it is not the thin-blood’s Discipline"),
        "not-enough-xp": _("not enough XP"),
        "not-held": _("the character does not have the item"),
        "not-in-play": _("the character is not in play"),
        "not-present": _("somebody is not there"),
        "not-thin-blooded": _("only thin-bloods learn it"),
        "out-of-range": _("it is too far"),
        "over-cap": _("over the monthly XP cap"),
        "own-character": _("it is the decider’s own character"),
        "power-known": _("the power is already known"),
        "power-needed": _("no power was picked"),
        "power-not-known": _("the power is not known"),
        "power-too-high": _("the power’s level is too high"),
        "prerequisite-unmet": _("a prerequisite is not met"),
        "retired": _("it is retired"),
        "sheet-changed": _("the sheet has changed"),
        "teacher-has-not-agreed": _("the teacher has not agreed"),
        "teacher-needed": _("there was no teacher"),
        "teacher-not-qualified": _("the teacher cannot teach it"),
        "too-late": _("it would undo a later fall"),
        "transformed": _("the character is transformed"),
        "visitor": _("the character is a visitor"),
        "wrong-discipline": _("the power is of another Discipline"),
        "wrong-resonance": _("the wrong Resonance"),
    }


def broken_rules(codes: Iterable[str]) -> str:
    """An old record may hold a code that no rule has any more."""
    names = rule_names()
    return "; ".join(names.get(code, code.replace("-", " ")) for code in codes)
