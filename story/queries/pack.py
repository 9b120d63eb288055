"""What a phone keeps for a night with no signal. It holds no notes, plots or downtime."""

from collections.abc import Set
from datetime import datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from characters.models import Character, Ownership, Status
from chronicles.models import GameDate, Member
from chronicles.models.narration import Narration
from conflicts.models import Presence
from conflicts.queries import options
from conflicts.queries.pack.people import kinds_of_damage, standing
from conflicts.queries.pack.tables import Data
from rulebook.core.dice import WILLPOWER_DICE, Part
from rulebook.core.names import name_of
from rulebook.play.bodies import DEAD
from rulebook.rulesets import sentences
from story.models import Boon, PhoneRecord, Rsvp
from story.queries.door import RETURNING, at_the_door
from story.queries.events import LAST_NIGHT_ENDS, tonight

FORMAT = "format-2"  # raised when a page can no longer read the packs that came before it
KEPT = timedelta(days=3)
MAX_WITH_POOLS = 500  # characters
READ_AT_THE_DOOR = (
    *("name", "folded_name", "status", "visitor"),
    *(f"player__{x}" for x in ("left_at", "known_as", "preferred_name", "pronouns")),
    "player__user__username",
)


def reach(member: Member) -> list[str]:
    """All that her pack may hold. A phone wipes one that was made with more."""
    found = [FORMAT]
    if member.is_storyteller:
        found.append("storyteller")
    if member.works_door:
        found.append("door")
    if member.is_narrator:
        found += ["narrator", *sorted(map(str, Narration(member).cast))]
    return found


def received(member: Member) -> list[str]:
    """The keys of her latest records, which the figures that go with them count already."""
    hers = PhoneRecord.objects.filter(by=member, created_at__gt=timezone.now() - KEPT)
    return list(hers.order_by("created_at").values_list("key", flat=True))


def _game(member: Member, game: GameDate) -> Data:
    coming = game.rsvps.filter(member=OuterRef("player"), answer=Rsvp.Answer.YES)
    found = at_the_door(member, game).annotate(coming=Exists(coming)).order_by("id")

    midnight = datetime.combine(game.date, time(), member.chronicle.zone)

    def those(**conditions: Any) -> list[Any]:
        return list(found.filter(**conditions).values_list("pk", flat=True))

    return {
        "id": game.pk,
        "name": f"{game.name}, {date_format(game.date, 'l j F')}",
        "over_at": midnight + timedelta(1) + LAST_NIGHT_ENDS,
        "expected": those(coming=True, status=Status.ACTIVE),
        "here": those(withheld__isnull=False),
        "paid": those(paid=True),
    }


def _games(member: Member) -> list[Data]:
    """Those that may be played while the pack is kept, the nearest first."""
    if not member.works_door:
        return []
    first = tonight(member)
    soon = member.chronicle.games.filter(date__range=(first, first + KEPT))
    return [_game(member, x) for x in soon.order_by("date", "created_at")[:4]]


def _in_scenes(member: Member) -> list[UUID]:
    if not member.runs_scenes:
        return []
    found = Character.objects.open_to(member).filter(presences__in=Presence.objects.current())
    return list(found.distinct().values_list("pk", flat=True))


def _with_pools(member: Member, likely: Set[UUID]) -> set[UUID]:
    """In a very large chronicle, the `likely` ones and the storytellers' own come first."""
    if not member.runs_scenes:
        return set()
    rows = Character.objects.open_to(member).active().values_list("pk", "player")
    first = sorted(rows, key=lambda row: (row[0] not in likely, row[1] is not None))
    return {pk for pk, _player in first[:MAX_WITH_POOLS]}


def _at_the_door(member: Member, character: Character) -> Data:
    player = character.player
    is_played = character.ownership == Ownership.PLAYED
    return {
        "player": player.address if player and is_played else character.whose,
        "is_listed": character.is_active and not character.is_storytellers,
        "pays": not character.is_storytellers,
        "is_hers": character.is_played_by(member) and not member.is_storyteller,
    }


def _characters(member: Member, entries: dict[Character, Data]) -> list[Data]:
    arriving = Character.objects.at_the_door_for(member).filter(Q(status=Status.ACTIVE) | RETURNING)
    arriving = arriving.select_related("player__user").only(*READ_AT_THE_DOOR)
    door = {x: {"door": _at_the_door(member, x)} for x in arriving}
    return [
        {"id": x.pk, "name": x.name, "is_active": x.is_active}
        | door.get(x, {})
        | entries.get(x, {})
        for x in sorted({*entries, *door}, key=lambda x: (x.folded_name, x.pk))
    ]


def _choices(member: Member) -> Data:
    rules = member.rules
    ruleset = rules.ruleset
    conditions = [
        x for x in options.conditions_on_offer(rules) if x != DEAD or member.is_storyteller
    ]
    return {
        "rolls_dice": ruleset.rolls_dice,
        "attributes": len(ruleset.attribute_slugs),
        "traits": [(x, name_of(x)) for x in (*ruleset.attribute_slugs, *ruleset.skill_slugs)],
        "damage": kinds_of_damage(rules),
        "attacks": [(x, name_of(x)) for x in rules.tables.attacks],
        "willpower": Part(_("Willpower"), WILLPOWER_DICE),
        "conditions": [(x, sentences.condition(rules, x)) for x in conditions],
        "boons": [(x.value, str(x.label)) for x in Boon.Level if member.is_storyteller],
    }


def pack(member: Member) -> Data:
    counted = received(member)  # first, so that no record is taken for counted when it is not
    games = _games(member)
    in_scenes = _in_scenes(member)
    coming = {x for game in games for x in (*game["expected"], *game["here"])}
    with_pools = _with_pools(member, {*in_scenes, *coming})
    entries, tables = standing(member, with_pools)
    return {
        "fetched_at": timezone.now(),
        "reach": reach(member),
        "is_storyteller": member.is_storyteller,
        "games": games,
        "characters": _characters(member, entries),
        "in_scenes": in_scenes,
        "received": counted,
        "choices": _choices(member),
        **tables,
    }
