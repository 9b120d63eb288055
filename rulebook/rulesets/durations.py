"""How a duration is written. `rulebook.play.durations` says when each one ends."""

from typing import Annotated

from pydantic import Field

_COUNT = r"[1-9][0-9]{0,3}"
DURATION = (
    rf"^((turns|minutes|hours|days|nights|weeks):({_COUNT}|successes|subterfuge|bp|bp\*animal-stamina|1-2)"
    "|turn|target-turn(-end)?|instant|scene|session|night|week|month|year|permanent|passive|indefinite"
    "|frenzy|until-(ended|triggered|resolved)|as-(base-power|loyalty)"
    "|while-(interred|stationary|ghouled))$"
)

Duration = Annotated[str, Field(pattern=DURATION)]
