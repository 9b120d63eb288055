import io
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from pydantic_core import to_json

from chronicles.models import Chronicle, Member, Role
from disciplines.models import DowntimeAction
from larp.files.archive.tables import SETTINGS, Model, columns, path_to_chronicle, tables
from larp.files.formats.seneschal import VERSIONS
from larp.files.reading.source import CHRONICLE


def _rows(member: Member, model: Model) -> QuerySet[Any]:
    found = model._base_manager.filter(**{path_to_chronicle(model): member.chronicle_id})
    if model is DowntimeAction:  # one that is not yet submitted is hidden even from an admin
        found = DowntimeAction.objects.visible_to(member)
    wanted: list[Any] = [field.attname for field in columns(model).values()]
    if model is Member:
        wanted[wanted.index("known_as")] = Coalesce("user__username", "known_as")
    return found.order_by().values_list(*wanted)


def dump_chronicle(member: Member) -> bytes:
    """One record a line. Call it in a snapshot, so that no table is later than another."""
    member.require(Role.ADMIN)
    chronicle, out = Chronicle.objects.get(pk=member.chronicle_id), io.BytesIO()
    head = {
        "format": CHRONICLE,
        "version": VERSIONS[CHRONICLE],
        "exported_at": timezone.now(),
        "chronicle": {x: getattr(chronicle, x) for x in ("id", "name", "ruleset", *SETTINGS)},
    }
    out.write(to_json(head).removesuffix(b"}") + b',\n"tables":{')
    for place, (label, model) in enumerate(tables().items()):
        opening = to_json(label), to_json(list(columns(model)))
        out.write(b"," * bool(place) + b'\n%s:{"columns":%s,"rows":[' % opening)
        for number, row in enumerate(_rows(member, model).iterator()):
            out.write(b"," * bool(number) + b"\n" + to_json(row))
        out.write(b"]}")
    out.write(b"}}\n")
    return out.getvalue()
