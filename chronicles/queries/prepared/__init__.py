"""Queries whose SQL is built once, since Django takes far longer over that than to run them.

A prepared function returns a queryset. It is called once for each shape of arguments, with
stand-ins, and later calls put their own values into the SQL that this gave.

- Ids, text, dates and `timezone.now()` are values. Only compare fields with them: a function
  that tested or changed one would do so to the stand-in.
- Flags, numbers, None, the length of a list and a member's rights are the shape, and may be tested.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import connection
from django.db.models import Exists, Model, QuerySet
from django.http import Http404

from chronicles.models import Chronicle
from chronicles.queries.prepared import arguments, rows, statements

P = ParamSpec("P")
M = TypeVar("M", bound=Model)
R = TypeVar("R")
MAX_SHAPES, MAX_VALUES = 100, 200  # of what is kept for one function


class Prepared(Generic[P, R]):
    def __init__(
        self, build: Callable[P, QuerySet[Any, Any]], read: rows.Reader, links: Sequence[str] = ()
    ) -> None:
        self.build, self.read, self.links = build, read, links
        self.statements: dict[Hashable, statements.Statement] = {}

    def __call__(self, *args: P.args, **none: P.kwargs) -> list[R]:
        if none:
            raise TypeError("A prepared query takes its arguments by position.")
        values: list[Any] = []
        shape = arguments.shape_of(args, values)
        if statement := self.statements.get(shape):
            with connection.cursor() as cursor:
                cursor.execute(statement.sql, statement.params(values))
                return self.read(statement.columns, cursor.fetchall())
        statement, found = statements.record(self._joined, shape, values)
        if not statement:
            return []
        if len(values) <= MAX_VALUES:
            if len(self.statements) >= MAX_SHAPES:
                self.statements.clear()
            self.statements[shape] = statement
        return self.read(statement.columns, found)

    def _joined(self, *args: Any) -> QuerySet[Any, Any]:
        return rows.joined(self.build(*args), self.links)  # type: ignore[call-arg]


def prepared(*links: str) -> Callable[[Callable[P, QuerySet[M, Any]]], Prepared[P, M]]:
    """Gives a list of records. `links` take the place of `select_related`."""
    return lambda build: Prepared(build, rows.as_records, links)


def prepared_values(build: Callable[P, QuerySet[Any, Any]]) -> Prepared[P, dict[str, Any]]:
    """For a queryset that ends in `values`."""
    return Prepared(build, rows.as_dicts)


def prepared_answers(ask: Callable[P, Mapping[str, Any]]) -> Callable[P, dict[str, int]]:
    """Many small questions in one query: a number, or whether a queryset has any rows.

    Most parts of a page have nothing to show, so a page asks first, and reads only the others.
    """

    @prepared_values
    @wraps(ask)
    def query(*args: P.args, **none: P.kwargs) -> QuerySet[Any, Any]:
        asked = ask(*args, **none).items()
        columns = {f"_{k}": Exists(x) if isinstance(x, QuerySet) else x for k, x in asked}
        return Chronicle.objects.order_by().values(**columns)[:1]  # any table with a row would do

    def answers(*args: P.args, **none: P.kwargs) -> dict[str, int]:
        return {name[1:]: answer for name, answer in query(*args, **none)[0].items()}

    return answers


def one_or_404(found: list[M]) -> M:
    if not found:
        raise Http404
    return found[0]
