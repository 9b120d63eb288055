"""Search, over ten years of a club of 60."""

from datetime import timedelta
from itertools import accumulate, product
from random import Random

from django.utils import timezone

from benchmarks.pages import Probe, compare
from benchmarks.server import cookie, serving
from benchmarks.world import World, analyse, build
from chronicles.core.links import to
from disciplines.models import DowntimeAction
from story.models import Delivery, Notice, Plot
from story.services import indexing

# a month, and the actions for each character
MONTHS = 120
ACTIONS = 3
NOTICES = 10
PLOTS = 2
WORDS = ["".join(x) for x in product("bdfgklmnprstv", "aeiou", "lmnrst", "aeiou", "kmnst")]
Random(0).shuffle(WORDS)
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def _history(world: World) -> None:
    dice = Random(1)
    admin = world.admin
    cast = world.characters

    def text(words: int) -> str:
        return " ".join(dice.choices(WORDS, cum_weights=ZIPF, k=words))

    for month in range(MONTHS):
        at = timezone.now() - timedelta(30 * (MONTHS - month))
        here = {"chronicle": admin.chronicle, "created_at": at}
        decided = {"status": "answered", "decided_at": at, "decided_by": admin, **here}
        DowntimeAction.objects.bulk_create(
            DowntimeAction(
                character=x, by_id=x.player_id, text=text(60), answer=text(80), **decided
            )
            for x in cast * ACTIONS
        )
        notices = Notice.objects.bulk_create(
            Notice(by=admin, text=text(40), truth=text(20), sent_at=at, **here)
            for _notice in range(NOTICES)
        )
        Delivery.objects.bulk_create(
            Delivery(notice=x, character=who) for x in notices for who in dice.sample(cast, 20)
        )
        Plot.objects.bulk_create(
            Plot(name=text(3), text=text(300), **here) for _plot in range(PLOTS)
        )
    indexing.rebuild(admin.chronicle_id)
    analyse()


def run(rounds: int) -> None:
    _history(world := build(60))
    asked = {
        "A word in nearly every text": WORDS[0],
        "A rare word": WORDS[3000],
        "Three words": "+".join(WORDS[x] for x in (2, 40, 300)),
        "Two letters": WORDS[0][:2],
        "No match": "holt",
    }
    path = to(world.admin, "search")
    probes = {}
    for column, member in (("Staff", world.admin), ("A player", world.characters[0].player)):
        headers = {"Cookie": cookie(member)}
        searches = (Probe(name, 8, f"{path}?q={x}", headers) for name, x in asked.items())
        probes[column] = [Probe("Floor", None, "/floor", headers), *searches]
    with serving() as server:
        compare(server, probes, rounds)
