"""What other people did in past years costs a page or a tap nothing."""

from datetime import date
from itertools import product

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.club import MONTH, people
from benchmarks.month import Month
from characters.models import Entry, Status
from characters.services.games import schedule_game
from conflicts.services import conditions, scenes
from tests.access.table import World
from tests.access.tour import undone
from tests.cast import Api, signed_in
from tests.disciplines.downtime import open_period, scheme


def steps(visit):
    """Of SQLite's virtual machine."""
    ticks = []
    connection.connection.set_progress_handler(lambda: ticks.append(1), 10)
    try:
        with undone():
            assert visit().status_code < 400
    finally:
        connection.connection.set_progress_handler(None, 0)
    return 10 * len(ticks)


def visits(world):
    staff = Api(world.storyteller)
    player = Api(world.player)
    browser = signed_in(world.storyteller)
    hero = world.hero
    open_period(world)
    action = scheme(hero)
    game = schedule_game(world.storyteller, "Court", date(2090, 1, 1), 100)
    scenes.start_scene(world.storyteller, "Court", [hero, world.rival])
    deed = conditions.add_condition(world.storyteller, hero, "prone").began_by
    lists = ("scenes", "activations", "actions", "boons")
    pages = ("tonight", "act", "new-scene", "end-night")
    return {
        "check in": lambda: staff.post(f"games/{game.pk}/check-in/", character=hero),
        "undo": lambda: staff.post(f"deeds/{deed.pk}/undo/"),
        "effect": lambda: staff.post("effects/", target=hero, name="Cursed"),
        "answer": lambda: browser.get(world.url("answer-action", action.pk)),
        "knows": lambda: browser.get(world.url("knows", hero.pk)),
        "her drinks": lambda: player.get("drinks/"),
        "her boons": lambda: player.get("boons/"),
        **{x: lambda x=x: staff.get(f"{x}/") for x in lists},
        **{x: lambda x=x: browser.get(world.url(x)) for x in pages},
    }


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_years_of_other_peoples_play_add_next_to_nothing_to_what_is_read(db):
    with time_machine.travel(timezone.now() - 60 * MONTH):
        world = World()
        others = people(world, 100, Status.ACTIVE)
        month = Month(world.storyteller, [world.hero, *others[:9]])
    month.numbers.update(Entry.objects.values_list("character", flat=True))
    coteries = [others[n : n + 10] for n in range(0, 100, 10)]

    def read_after(months):
        for n in months:
            month.copy(n * MONTH, coteries)
        with undone():
            return {name: steps(visit) for name, visit in visits(world).items()}

    before = read_after(range(12))  # enough to fill a page of each list
    added = {name: x - before[name] for name, x in read_after(range(12, 52)).items()}
    # It takes five steps to pass over a row, and the smallest of these tables has 400 new ones.
    assert {name: x for name, x in added.items() if x >= 2000} == {}


def test_the_entries_since_a_sheet_was_printed_take_no_query_each(cast):
    hero = cast.vampire("Isolde", "ventrue", cast.player)
    api = Api(cast.player)

    def queries_after_an_award():
        cast.award(hero, 1)
        with CaptureQueriesContext(connection) as queries:
            assert api.get(f"paper/check/?character={hero.pk}&stamp=1-abc").json()["since"]
        return len(queries)

    assert queries_after_an_award() == queries_after_an_award()


@pytest.mark.sqlite_only
def test_a_longer_list_in_the_api_takes_no_more_queries(db):
    with time_machine.travel(timezone.now() - 4 * MONTH):
        world = World()
        coterie = [world.hero, *people(world, 9, Status.ACTIVE)]
        month = Month(world.storyteller, coterie)
    month.numbers.update(Entry.objects.values_list("character", flat=True))
    lists = ("activations", "challenges", "clashes", "actions", "awards")
    routes = [*lists, *(f"characters/{world.hero.pk}/{x}" for x in ("knowledge", "journal"))]
    asked = [*product((world.storyteller, world.player), routes), (world.storyteller, "drinks")]

    def queries_after(months):
        month.copy(months * MONTH, [coterie])
        counts = {}
        for member, route in asked:
            api = Api(member)
            with CaptureQueriesContext(connection) as queries:
                assert api.get(f"{route}/").json()["results"], (member.role, route)
            counts[member.role, route] = len(queries)
        return counts

    assert queries_after(1) == queries_after(2)
