"""Who may do what with a boon. Only the four levels are the book's: the rest is our ruling."""

from collections.abc import Iterator
from dataclasses import dataclass

from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _

MAX_STATUS = 5
MAX_TITLES = 10
MAX_TITLE = 80
CREDITOR = "creditor"
DEBTOR = "debtor"
COURT = "court"
STANDING = ("owed", "called")
OPEN = ("pending", *STANDING)
CLOSED = ("repaid", "void", "declined", "withdrawn")


@dataclass(frozen=True)
class Move:
    before: tuple[str, ...]
    after: str
    party: str = COURT  # whose move it is. The court may make any


MOVES = {
    "confirm": Move(("pending",), "owed", DEBTOR),
    "decline": Move(("pending",), "declined", DEBTOR),
    "withdraw": Move(("pending",), "withdrawn", CREDITOR),
    "call": Move(("owed",), "called", CREDITOR),
    "repay": Move(STANDING, "repaid", CREDITOR),
    "transfer": Move(STANDING, "owed", CREDITOR),
    "void": Move(OPEN, "void"),
    "reopen": Move(CLOSED, "owed"),
}


@dataclass(frozen=True)
class Interest:
    """What one member is to a boon."""

    parties: frozenset[str]  # those that she plays
    judges: bool  # she is staff, or keeps the court and the boon is public
    awaits_court: bool = False  # a party is dead, or hers is out of play


def capacity(move: Move, interest: Interest) -> str | None:
    """As whom she would make the move, or None if it is never hers."""
    if move.party in interest.parties and not (interest.awaits_court and interest.judges):
        return move.party
    return COURT if interest.judges else None


def recorder(interest: Interest) -> str | None:
    """A debtor needs nobody's leave to own a debt."""
    mine = [party for party in (DEBTOR, CREDITOR) if party in interest.parties]
    return mine[0] if mine else COURT if interest.judges else None


def first_status(recorded_as: str) -> str:
    return "pending" if recorded_as == CREDITOR else "owed"


def status_after(name: str, confirmed: bool) -> str:
    return "pending" if name == "reopen" and not confirmed else MOVES[name].after


def check_impartial(own: bool) -> Iterator[Refusal]:
    if own:
        message = _("This concerns a character that you play. Leave it to a storyteller.")
        yield refuse("own-character", message)


def check_move(acting_as: str, interest: Interest) -> Iterator[Refusal]:
    if acting_as == COURT:
        yield from check_impartial(bool(interest.parties))
    elif interest.awaits_court:
        message = _("One side is out of play, so the Harpy or a storyteller settles this boon.")
        yield refuse("not-in-play", message)
