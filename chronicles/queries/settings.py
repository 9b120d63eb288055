"""Reading a chronicle's settings and catalogue."""

import zoneinfo
from functools import cache
from typing import Any

from django.http import Http404

from chronicles.models import Chronicle, Member
from rulebook.rulesets.catalogue import Listing


@cache
def time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def house_rules_in_force(chronicle: Chronicle) -> dict[str, Any]:
    house, ruleset = chronicle.rules.house, chronicle.rules.ruleset
    whole = house.model_copy(update={"prices": ruleset.prices | house.prices})
    return whole.model_dump(mode="json")


def listings(member: Member, kind: str) -> dict[str, Any]:
    return dict(getattr(member.rules, kind))


def listing_or_404(member: Member, kind: str, slug: str) -> Listing:
    if slug not in listings(member, kind):
        raise Http404
    listing: Listing = listings(member, kind)[slug]
    return listing
