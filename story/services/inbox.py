"""Reading one's news."""

from uuid import UUID

from django.http import Http404
from django.utils import timezone

from characters.models import News
from chronicles.core.services import reload_visible, service
from chronicles.models import Member, Role
from story.models import Delivery
from story.queries.inbox import Item, worded


def _mark(member: Member, items: list[Item]) -> None:
    now = timezone.now()
    News.objects.filter(pk__in=[x.id for x in items]).mark_read()
    if notices := [x.row.about for x in items if x.kind == News.Kind.NOTICE]:
        Delivery.objects.to(member).filter(notice__in=notices, read_at=None).update(read_at=now)
    for item in items:
        item.row.read_at = item.row.read_at or now


@service(Role.PLAYER)
def mark_read(member: Member, news: News) -> Item:
    items = worded(member, [reload_visible(News.objects.to(member), news)])
    if not items:
        raise Http404
    _mark(member, items)
    return items[0]


@service(Role.PLAYER)
def mark_all_read(member: Member, ids: list[UUID]) -> None:
    """Those that her page showed, and so nothing that has come since."""
    _mark(member, worded(member, News.objects.to(member).filter(pk__in=ids)))
