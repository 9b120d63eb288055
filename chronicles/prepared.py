"""Queries that are compiled once. Django takes ten times as long to build one as to run it.

A prepared query is an ordinary queryset, built for stand-in arguments whose ids are swapped for the
real ones on each call. So it may depend on a member's id, chronicle and rights, on other ids, and
on `now()`, and on nothing else. Sums with the time must be done in SQL. Its rows are records or
`values_list` tuples, and it cannot prefetch.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from copy import copy
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Generic, NoReturn, ParamSpec, TypeVar
from uuid import UUID, uuid4

from django.db import connection, connections
from django.db.models import QuerySet, UUIDField
from django.db.models.query import ModelIterable, ValuesListIterable
from django.utils import timezone

from chronicles.models import Member

P = ParamSpec("P")
Row = TypeVar("Row")
Rights = tuple[str, bool, bool, datetime | None]

_stand_in_time = ContextVar[datetime | None]("stand_in_time", default=None)
_SOME_DAY, _ID = datetime(9000, 1, 1, tzinfo=UTC), UUIDField[UUID, UUID]()


def now() -> datetime:
    """For querysets that may be prepared. In those, `timezone.now()` would stand still."""
    return _stand_in_time.get() or timezone.now()


def _rights(arg: object) -> Rights | None:
    return (arg.role, arg.auditor, arg.playing, arg.left_at) if isinstance(arg, Member) else None


def _stand_in(rights: Rights | None) -> Member | UUID:
    if not rights:
        return uuid4()
    facts = dict(zip(("role", "auditor", "playing", "left_at"), rights, strict=True))
    return Member(pk=uuid4(), chronicle_id=uuid4(), **facts)


def _parameters(args: Sequence[Any], at: datetime) -> list[object]:
    """The time and the ids, as the database is sent them."""
    db = connections["default"]
    ids = [pk for x in args for pk in ((x.pk, x.chronicle_id) if isinstance(x, Member) else (x,))]
    return [db.ops.adapt_datetimefield_value(at), *(_ID.get_db_prep_value(x, db) for x in ids)]


def _refuse(*query: object) -> NoReturn:
    raise TypeError("A prepared query cannot be built from the answer to another.")


@lru_cache(maxsize=128)  # up to 90 kB each, and every number of ids makes another
def _compile(build: Callable[..., QuerySet[Any, Any]], shape: tuple[Rights | None, ...]) -> Any:
    stand_ins, token = [_stand_in(x) for x in shape], _stand_in_time.set(_SOME_DAY)
    try:
        with connection.execute_wrapper(_refuse):
            built: Any = build(*stand_ins)
    finally:
        _stand_in_time.reset(token)
    kinds = (ModelIterable, ValuesListIterable)
    if built._prefetch_related_lookups or built._iterable_class not in kinds:
        raise TypeError("A prepared query gives plain records or tuples.")
    # Without `elide_empty`, a query that can match nothing has SQL like any other.
    compiler = built.query.get_compiler("default", elide_empty=False)
    return compiler, *compiler.as_sql(), _parameters(stand_ins, _SOME_DAY)


class Prepared(Generic[P, Row]):
    """Wraps a function from members and ids to a queryset. Calling it gives the rows."""

    def __init__(self, build: Callable[P, QuerySet[Any, Row]]) -> None:
        self.build = build

    def __call__(self, *args: P.args, **no_keywords: P.kwargs) -> list[Row]:
        if no_keywords:
            raise TypeError("A prepared query takes no keywords.")
        compiled, sql, parameters, stand_ins = _compile(self.build, tuple(map(_rights, args)))
        real = dict(zip(stand_ins, _parameters(args, timezone.now()), strict=True))
        # Copies, because threads share the compiled query but not a connection.
        compiler, query = copy(compiled), copy(compiled.query)
        compiler.connection = connections["default"]
        compiler.as_sql = lambda: (sql, tuple(real.get(x, x) for x in parameters))
        if query.has_select_fields:  # from `values_list`
            return list(compiler.results_iter(tuple_expected=True))
        query.get_compiler = lambda using: compiler
        return list(QuerySet(query.model, query))
