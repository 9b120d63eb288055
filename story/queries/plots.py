from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from characters.models import Character
from characters.models.character import CharacterQuerySet
from chronicles.models import Member
from conflicts.models import Item
from disciplines.models import DowntimeAction
from story.models import Group, Notice, Plot

LATELY = timedelta(days=45)  # a month's downtime, and the wait for its answers


def linkable(member: Member) -> dict[str, QuerySet[Any]]:
    """By the plot's field."""
    return {
        "characters": Character.objects.open_to(member),
        "groups": Group.objects.visible_to(member),
        "actions": DowntimeAction.objects.submitted_to(member),
        "notices": Notice.objects.visible_to(member),
        "items": Item.objects.visible_to(member),
        "games": member.chronicle.games.all(),
    }


def untouched(member: Member) -> CharacterQuerySet:
    """The characters of those players whom no answer or plot has reached lately.

    A plot reaches her if it has moved, and names her, one of her actions, or a group of hers. A
    player who has not been here that long has missed nothing yet.
    """
    since = timezone.now() - LATELY
    player = OuterRef("player")
    answered = DowntimeAction.objects.filter(
        character__player=player, status=DowntimeAction.Status.ANSWERED, decided_at__gte=since
    )
    plots = Plot.objects.visible_to(member).filter(
        touched_at__gte=since, state__in=(Plot.State.RUNNING, Plot.State.RESOLVED)
    )
    here_then = Character.objects.filter(player=player, created_at__lte=since)
    found = Character.objects.open_to(member).active().of_players()
    found = found.filter(Exists(here_then)).exclude(Exists(answered))
    for path in ("characters", "actions__character", "groups__memberships__character"):
        reached = plots.filter(**{f"{path}__player__isnull": False}).values(f"{path}__player")
        found = found.exclude(player__in=reached)
    return found
