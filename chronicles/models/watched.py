"""Records that live panels show. Writing one notes a `Change`, which the panels' polls read."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from itertools import product
from typing import Any, TypeVar
from uuid import UUID

from django.apps import apps
from django.db import models
from django.utils import timezone

from chronicles.models.base import Record

KEPT = timedelta(hours=2)
MAX_KEYS = 300  # a larger change has every panel redrawn
W = TypeVar("W", bound="Watched")
_batch = ContextVar[dict[UUID, set[str]] | None]("batch", default=None)


class Change(models.Model):
    """The keys that one service touched. The chronicle's id among them stands for every key."""

    chronicle = models.ForeignKey("Chronicle", models.CASCADE, related_name="+", db_index=False)
    keys = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["chronicle", "id"])]


@contextmanager
def noting_changes() -> Iterator[dict[UUID, set[str]]]:
    """Gathers keys by chronicle. The outermost use stores them, while the lock is still held."""
    if (batch := _batch.get()) is not None:
        yield batch
        return
    token = _batch.set(batch := {})
    try:
        yield batch
    finally:
        _batch.reset(token)
    for chronicle_id, keys in batch.items():
        text = " ".join(keys) if len(keys) <= MAX_KEYS else str(chronicle_id)
        change = Change.objects.create(chronicle_id=chronicle_id, keys=text)
        chronicles = apps.get_model("chronicles.Chronicle")._base_manager  # it records no Change
        chronicles.filter(pk=chronicle_id).update(last_change=change.pk)
        if change.pk % 100 == 0:
            Change.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def note_keys(chronicle_id: UUID, keys: Iterable[object]) -> None:
    """A write calls this by itself. An undo adds keys for what no panel was still watching."""
    if named := set(map(str, keys)):
        with noting_changes() as batch:
            batch.setdefault(chronicle_id, set()).update(named)


def keys_changed_since(chronicle_id: UUID, change_id: int) -> set[str]:
    """With those that the running service has noted, and not yet stored."""
    later = Change.objects.filter(chronicle=chronicle_id, pk__gt=change_id)
    stored = {key for keys in later.values_list("keys", flat=True) for key in keys.split()}
    batch = _batch.get() or {}
    return stored | batch.get(chronicle_id, set())


def public_key(pk: UUID | None) -> str:
    """The key for those changes to a scene or a character that any player may notice.

    Phones watch it in place of the record's id, which every change touches.
    """
    return f"public:{pk}"


def _note(records: Iterable[Any], fields: Collection[str] | None) -> None:
    with noting_changes():
        for record in records:
            note_keys(record.chronicle_id, record.touches(fields))


class WatchedQuerySet(models.QuerySet[W]):
    def update(self, **fields: Any) -> int:
        plain = {name: x for name, x in fields.items() if not hasattr(x, "resolve_expression")}
        with noting_changes():
            if not (records := list(self.order_by())):
                return 0
            _note(records, fields)
            for record, (name, value) in product(records, plain.items()):
                setattr(record, record._meta.get_field(name).attname, getattr(value, "pk", value))
            if plain:
                _note(records, fields)  # for what they now link to
            return super().update(**fields)

    def delete(self) -> tuple[int, dict[str, int]]:
        with noting_changes():
            _note(records := list(self.order_by()), None)
            return super().delete() if records else (0, {})

    delete.queryset_only = True  # type: ignore[attr-defined]  # as Django's is

    def bulk_create(self, *args: Any, **options: Any) -> list[W]:
        _note(made := super().bulk_create(*args, **options), ())
        return made


class Watched(Record):
    """Its `objects` must come from a `WatchedQuerySet`."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **options: Any) -> None:
        fields = () if self._state.adding else options.get("update_fields")
        super().save(*args, **options)
        _note([self], fields)

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        _note([self], None)
        return super().delete(*args, **options)

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        """The keys of a write: its own id, and those of the watched records that it links to.

        `fields` are those that were changed: none for a new record, and None for all.
        """
        yield self.pk
        for field in self._meta.concrete_fields:
            linked = isinstance(field.related_model, type) and field.name != "chronicle"
            if linked and issubclass(field.related_model, Watched):  # type: ignore[arg-type]
                yield from filter(None, [getattr(self, field.attname)])
