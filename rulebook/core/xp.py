"""XP is counted in whole hundredths, because sums of fifths go wrong as floats."""

from decimal import Decimal

MAX_AMOUNT = 100_000  # whole XP in one entry; keeps any sum far inside a database integer
BEAT = 20  # hundredths: a fifth of an Experience


def hundredths(amount: Decimal | float | str) -> int:
    return round(Decimal(str(amount)) * 100)


def number(amount: int) -> int | float:
    """Hundredths as people and JSON write them: 500 is 5, and 250 is 2.5."""
    return amount // 100 if amount % 100 == 0 else amount / 100
