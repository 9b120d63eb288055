"""Reading a chronicle's settings and catalogue."""

import zoneinfo
from functools import cache
from typing import Any

from django.http import Http404
from django.utils.translation import gettext_lazy as _

from chronicles.models import Chronicle, Introduction, Member, Webhook
from chronicles.models.chronicle import LISTINGS
from rulebook.rulesets.catalogue import Listing

KIND_NAMES = {
    "merit": _("Merits"),
    "flaw": _("Flaws"),
    "background": _("Backgrounds"),
    "advantage": _("Background advantages"),
    "disadvantage": _("Background disadvantages"),
    "loresheet": _("Loresheets"),
    "specialty": _("Specialties"),
    "ritual": _("Rituals"),
    "ceremony": _("Ceremonies"),
    "coil": _("Coils"),
    "scale": _("Scales"),
    "bane": _("Banes"),
}
LIST_NAMES = KIND_NAMES | {
    "predator_type": _("Predator types"),
    "sect": _("Sects"),
    "covenant": _("Covenants"),
    "archetype": _("Masks and Dirges"),
    "sphere": _("Spheres"),
}


@cache
def time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def house_rules_in_force(chronicle: Chronicle) -> dict[str, Any]:
    house = chronicle.rules.house
    ruleset = chronicle.rules.ruleset
    whole = house.model_copy(update={"prices": ruleset.prices | house.prices})
    return whole.model_dump(mode="json")


def listings(member: Member, kind: str) -> dict[str, Any]:
    return dict(getattr(member.rules, kind))


def listing_or_404(member: Member, kind: str, slug: str) -> Listing:
    if kind not in LISTINGS or slug not in listings(member, kind):
        raise Http404
    listing: Listing = listings(member, kind)[slug]
    return listing


def introduction_of(chronicle: Chronicle) -> Introduction:
    return Introduction.objects.filter(chronicle=chronicle).first() or Introduction()


def webhook_of(chronicle: Chronicle) -> Webhook | None:
    return Webhook.objects.filter(chronicle=chronicle).first()
