"""The address of one of a chronicle's pages."""

from functools import cache
from uuid import UUID

from django.urls import reverse

from chronicles.models import Member


@cache
def _pattern(name: str, ids: int) -> str:
    return reverse(name, args=[UUID(int=0)] * ids).replace(str(UUID(int=0)), "{}")


def to(member: Member, name: str, *args: object) -> str:
    if all(isinstance(x, UUID) for x in args):  # reversing is slow, and a page has many links
        return _pattern(name, 1 + len(args)).format(member.chronicle_id, *args)
    return reverse(name, args=(member.chronicle_id, *args))
