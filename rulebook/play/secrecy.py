"""A pool and its dice as their own player is shown them, where a secret has changed them."""

from random import Random
from typing import Any

from rulebook.core.dice import Roll, roll_alike
from rulebook.play.pools import Pool


def as_known(true: Pool, known: Pool, roll: Roll | None, source: Random) -> dict[str, Any]:
    """Empty where she knows all. She could count the true dice, and would miss any kept back."""
    if known.parts == true.parts and known.quality == true.quality:
        return {}
    if not (roll and roll.dice):
        return {"terms": known.parts}
    alike = roll_alike(known.size, roll.successes, source, known.quality)
    return {"terms": known.parts, "throws": [alike]}
