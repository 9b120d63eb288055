"""What every service is built on: one transaction, under the chronicle's lock."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from uuid import UUID

import pydantic
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models, transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from chronicles.core.errors import Refused
from chronicles.models import Chronicle, LogLine, Member
from chronicles.models.watched import noting_changes
from rulebook.core.refusals import Refusal

P = ParamSpec("P")
R = TypeVar("R")
M = TypeVar("M", bound=models.Model)
Service = Callable[Concatenate[Member, P], R]


def lock(chronicle_id: UUID) -> Chronicle:
    """Writers to one chronicle take turns. On SQLite the transaction itself is the lock."""
    return get_object_or_404(Chronicle.objects.select_for_update(no_key=True), pk=chronicle_id)


@contextmanager
def locked(member: Member) -> Iterator[None]:
    """One transaction under the chronicle's lock, which moves its `last_change` on."""
    with transaction.atomic(), noting_changes() as keys:
        member.chronicle = lock(member.chronicle_id)
        keys.setdefault(member.chronicle_id, set())  # cached pages expire, even if no panel does
        # They may have been demoted while this request waited for the lock.
        member.reload_rights()
        yield


def service(permission: str) -> Callable[[Service[P, R]], Service[P, R]]:
    """Marks a change of state, and the permission or the least role that it needs."""

    def decorate(change: Service[P, R]) -> Service[P, R]:
        @wraps(change)
        def guarded(member: Member, /, *args: P.args, **kwargs: P.kwargs) -> R:
            with locked(member):
                member.require(permission)
                return change(member, *args, **kwargs)

        return guarded

    return decorate


def reload_visible(allowed: models.QuerySet[M], record: M) -> M:
    """Reads a record again under the lock. It is 404 unless it is among `allowed`."""
    return get_object_or_404(allowed, pk=record.pk)


@dataclass(frozen=True)
class Overruling:
    """The rules that a storyteller set aside, and why. Empty when none was broken."""

    codes: tuple[str, ...] = ()
    reason: str = ""


def enforce(member: Member, refusals: Iterable[Refusal], override: str = "") -> Overruling:
    """Refuses, unless a storyteller, or a narrator in her scene, has given a reason to overrule."""
    broken = list(refusals)
    if not broken:
        return Overruling()
    if not (member.runs_scenes and override.strip()):
        raise Refused(broken)
    return Overruling(tuple(dict.fromkeys(refusal.code for refusal in broken)), override.strip())


def required(text: str, field: str = "reason") -> str:
    if not text.strip():
        raise ValidationError({field: _("This cannot be left blank.")})
    return text.strip()


def log(member: Member, text: str, **facts: object) -> None:
    """A line may name one other member, as `who`."""
    line = LogLine(chronicle_id=member.chronicle_id, by=member)
    if isinstance(who := facts.get("who"), Member):
        line.about = who
        facts["who"] = LogLine.MARK
    line.text = text % facts
    line.save()


V = TypeVar("V", bound=pydantic.BaseModel)


def _placed(location: tuple[int | str, ...], message: str) -> str:
    """A fault within a list says where: “No. 2, by: …”."""
    message = message.removeprefix("Value error, ")
    match location:
        case (_field, int(index), *inner):
            place = [_("No. %d") % (index + 1), *(x for x in inner[:1] if isinstance(x, str))]
            return f"{', '.join(place)}: {message}"
    return message


def parse(kind: type[V], facts: dict[str, Any]) -> V:
    """One of the rulebook's values, or Django's error by field."""
    try:
        return kind.model_validate(facts)
    except pydantic.ValidationError as error:
        by_field: dict[str, list[str]] = {}
        for fault in error.errors():
            field = str(fault["loc"][0]) if fault["loc"] else NON_FIELD_ERRORS
            by_field.setdefault(field, []).append(_placed(fault["loc"], fault["msg"]))
        raise ValidationError(by_field) from None
