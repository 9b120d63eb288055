from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core import discord
from chronicles.core.services import log, parse, service
from chronicles.models import Chronicle, Introduction, Member, Message, Role, User, Webhook
from chronicles.queries.setting_names import setting_in_words, setting_name
from chronicles.queries.settings import house_rules_in_force, time_zones
from rulebook.rulesets.house import HouseRules
from rulebook.rulesets.rules import load


def _check(chronicle: Chronicle) -> None:
    chronicle.clean_fields()
    if chronicle.time_zone not in time_zones():
        raise ValidationError({"time_zone": _("Give a zone such as Europe/London.")})
    if (chronicle.latitude is None) != (chronicle.longitude is None):
        missing = "latitude" if chronicle.latitude is None else "longitude"
        raise ValidationError({missing: _("Give both latitude and longitude, or neither.")})
    for field, most in (("latitude", 90), ("longitude", 180)):
        if not abs(getattr(chronicle, field) or 0) <= most:
            raise ValidationError({field: _("This runs from −%(n)d to %(n)d.") % {"n": most}})


def require_founder(user: User) -> None:
    if not user.may_create_chronicles:
        raise PermissionDenied(_("Ask whoever runs the site to let you create chronicles."))


@transaction.atomic
def create_chronicle(
    user: User, house_rules: dict[str, Any] | None = None, **fields: Any
) -> Member:
    require_founder(user)
    chronicle = Chronicle(**fields)
    chronicle.house_rules = _merged(chronicle, house_rules or {})
    _check(chronicle)
    chronicle.save()
    member = Member.objects.create(chronicle=chronicle, user=user, role=Role.ADMIN)
    log(member, _("founded the chronicle"))
    return member


def _merged(chronicle: Chronicle, changes: dict[str, Any]) -> dict[str, Any]:
    prices = {**chronicle.house_rules.get("prices", {}), **changes.get("prices", {})}
    if unknown := sorted(prices.keys() - load(chronicle.ruleset).ruleset.prices.keys()):
        message = _("This ruleset has no price called %(name)s.") % {"name": ", ".join(unknown)}
        raise ValidationError({"house_rules": message})
    house = parse(HouseRules, {**chronicle.house_rules, **changes, "prices": prices})
    return house.model_dump(mode="json", exclude_unset=True)


@service(Role.ADMIN)
def change_chronicle(
    member: Member, /, house_rules: dict[str, Any] | None = None, **fields: Any
) -> Chronicle:
    chronicle = member.chronicle
    before = _settings(chronicle)
    for field, value in fields.items():
        setattr(chronicle, field, value)
    chronicle.house_rules = _merged(chronicle, house_rules or {})
    _check(chronicle)
    chronicle.save()
    del chronicle.rules
    if (chronicle.name, chronicle.time_zone) != (before["name"], before["time_zone"]):
        # Both are in each game's calendar file.
        chronicle.games.update(revision=F("revision") + 1, revised_at=timezone.now())
    for name, new in _settings(chronicle).items():
        if new != before[name]:
            log(
                member,
                _("changed “%(name)s” from %(old)s to %(new)s"),
                name=setting_name(name),
                old=setting_in_words(name, before[name]),
                new=setting_in_words(name, new),
            )
    return chronicle


def _settings(chronicle: Chronicle) -> dict[str, Any]:
    house = house_rules_in_force(chronicle)
    prices = {f"price_{name}": price for name, price in house.pop("prices").items()}
    plain = {x: getattr(chronicle, x) for x in ("name", "time_zone", "latitude", "longitude")}
    return plain | house | prices


@service(Role.STORYTELLER)
def write_introduction(member: Member, /, **parts: str) -> Introduction:
    log(member, _("rewrote the chronicle’s page"))
    return Introduction.objects.update_or_create(parts, chronicle=member.chronicle)[0]


@service(Role.ADMIN)
def set_webhook(member: Member, url: str) -> Webhook | None:
    """An empty address removes it."""
    found = discord.ADDRESS.fullmatch(url.strip())
    if url.strip() and not found:
        message = _("Give a Discord webhook, which begins https://discord.com/api/webhooks/.")
        raise ValidationError({"url": message})
    if found and settings.DEMO:  # anybody may sign in as its admin
        raise ValidationError({"url": _("The demo sends nothing to Discord.")})
    Webhook.objects.filter(chronicle=member.chronicle).delete()
    if not found:
        Message.objects.filter(chronicle=member.chronicle, channel=Message.Channel.DISCORD).delete()
    log(member, _("set the Discord webhook") if found else _("removed the Discord webhook"))
    return found and Webhook.objects.create(chronicle=member.chronicle, **found.groupdict(""))
