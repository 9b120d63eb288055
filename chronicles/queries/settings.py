import zoneinfo
from functools import cache
from typing import Any

from chronicles.models import Chronicle


@cache
def time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def house_rules_in_force(chronicle: Chronicle) -> dict[str, Any]:
    house, ruleset = chronicle.rules.house, chronicle.rules.ruleset
    whole = house.model_copy(update={"prices": ruleset.prices | house.prices})
    return whole.model_dump(mode="json")
