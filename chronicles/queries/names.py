from typing import Any

from django.db.models import Q, QuerySet

from rulebook.core.words import answers


def named(found: QuerySet[Any], field: str, words: str) -> Q:
    """Those whose field has every word. It is read in Python: no database here ignores accents."""
    if not words.strip():
        return Q()
    names = found.order_by().values_list(field, flat=True).distinct()
    return Q((f"{field}__in", [name for name in names if answers(name, words)]))
