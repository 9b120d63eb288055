"""What an export holds. It follows the models, so a new one is exported with no change here."""

import io
from base64 import b64encode
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from pydantic_core import to_json

from chronicles.models import Chronicle, Member, Role
from disciplines.models import DowntimeAction, Help
from exchange.formats.seneschal import VERSIONS
from exchange.reading.source import CHRONICLE
from story.models import Plot

Model = type[models.Model]
SETTINGS = ("time_zone", "latitude", "longitude", "house_rules")
LEFT_OUT = {
    "chronicles.chronicle": "its settings head the file",
    "chronicles.user": "an account belongs to the installation",
    "chronicles.apitoken": "an account belongs to the installation",
    "chronicles.signinlink": "an account belongs to the installation",
    "chronicles.pairing": "an account belongs to the installation",
    "chronicles.discordaccount": "an account belongs to the installation",
    "chronicles.receipt": "an account belongs to the installation",
    "chronicles.attempt": "an account belongs to the installation",
    "chronicles.change": "it only tells this installation's screens to redraw",
    "chronicles.invite": "its code is a key to this installation",
    "characters.promise": "it goes with an invite",
    "disciplines.walkincode": "it goes with an invite",
    "chronicles.webhook": "it is a key to the club’s Discord channel",
    "chronicles.acceptance": "it is a member's own, and not the club's to pass on",
    "chronicles.safetyrecord": "it is a member's own, and not the club's to pass on",
    "chronicles.safetyrecord_shared_with": "it goes with a safety record",
    "chronicles.safetychange": "it tells of accounts on this installation",
    "chronicles.concern": "it is confidential",
    "chronicles.concern_not_for": "it is confidential",
    "chronicles.concernreader": "it is confidential",
    "chronicles.concernmessage": "it is confidential",
    "chronicles.message": "this installation sends it",
    "chronicles.device": "an account belongs to the installation",
    "chronicles.pushkey": "it is this installation's key",
    "characters.news": "an inbox is its reader's own, and what is unread is found again",
    "story.calendarfeed": "its address is a key to this installation",
    "story.phone": "it tells of a browser that is signed in to this installation",
    "story.searchentry": "it is made again from the rest",
    "story.searchtext": "it is made again from the rest",
    "exchange.import": "it may hold somebody's upload",
}
UNSENT = {"disciplines.Draft.typed"}  # a form that only its player has seen


def tables() -> dict[str, Model]:
    own = [x for x in apps.get_app_configs() if not x.name.startswith("django.")]
    found = (model for app in reversed(own) for model in app.get_models(True))
    return {x._meta.label_lower: x for x in found if x._meta.label_lower not in LEFT_OUT}


def columns(model: Model) -> dict[str, "models.Field[Any, Any]"]:
    """All but the database's counter, unsent text, and links to the chronicle or an account."""
    return {
        field.name: field
        for field in model._meta.concrete_fields
        if not isinstance(field, models.AutoField)
        and f"{model._meta.label}.{field.name}" not in UNSENT
        and not (field.is_relation and _leads_outside(field))
    }


def _leads_outside(field: Any) -> bool:
    return field.related_model._meta.label_lower in ("chronicles.chronicle", "chronicles.user")


def path_to_chronicle(model: Model) -> str:
    """The shortest chain of links that are never null."""
    chains: list[tuple[Any, list[str]]] = [(model, [])]
    for reached, names in chains:
        if reached is Chronicle:
            return "__".join(names)
        links = (x for x in reached._meta.concrete_fields if x.is_relation and not x.null)
        chains += [(x.related_model, [*names, x.name]) for x in links if x.name not in names]
    raise LookupError(f"{model._meta.label} belongs to no chronicle. Add it to LEFT_OUT.")


def _without_hidden_plots(member: Member, rows: QuerySet[Any]) -> QuerySet[Any]:
    """Their notes and links go with them."""
    if rows.model is Plot:
        return rows.exclude(hidden_from=member)
    for field in rows.model._meta.concrete_fields:
        if field.related_model is Plot:
            rows = rows.exclude(**{f"{field.name}__in": member.hidden_plots.all()})
    return rows


def _rows(member: Member, model: Model, every_plot: bool) -> QuerySet[Any]:
    found = model._base_manager.filter(**{path_to_chronicle(model): member.chronicle_id})
    if model is DowntimeAction:  # one that is not yet submitted is hidden even from an admin
        found = DowntimeAction.objects.visible_to(member)
    elif model is Help:
        found = found.filter(action__in=DowntimeAction.objects.visible_to(member))
    if not every_plot:
        found = _without_hidden_plots(member, found)
    wanted: list[Any] = [field.attname for field in columns(model).values()]
    if model is Member:
        wanted[wanted.index("known_as")] = Coalesce("user__username", "known_as")
    return found.order_by().values_list(*wanted)


def _as_json(value: object) -> object:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else value


def dump_chronicle(member: Member, every_plot: bool = False) -> bytes:
    """One record a line. Call it in `repeatable_read`, or one table may be newer than another.

    `every_plot` is for whoever runs the server, from whom nothing in it is hidden.
    """
    member.require(Role.ADMIN)
    chronicle = Chronicle.objects.get(pk=member.chronicle_id)
    out = io.BytesIO()
    head = {
        "format": CHRONICLE,
        "version": VERSIONS[CHRONICLE],
        "exported_at": timezone.now(),
        "chronicle": {x: getattr(chronicle, x) for x in ("id", "name", "ruleset", *SETTINGS)},
    }
    out.write(to_json(head).removesuffix(b"}") + b',\n"tables":{')
    for place, (label, model) in enumerate(tables().items()):
        opening = to_json(label), to_json(list(columns(model)))
        if place:
            out.write(b",")
        out.write(b'\n%s:{"columns":%s,"rows":[' % opening)
        for number, row in enumerate(_rows(member, model, every_plot).iterator()):
            if number:
                out.write(b",")
            out.write(b"\n" + to_json([*map(_as_json, row)]))
        out.write(b"]}")
    out.write(b"}}\n")
    return out.getvalue()
