"""A page asks the database no more for a large chronicle than for a small one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from disciplines.services.actions import answer_action
from story.services.boons import record_boon
from story.services.groups import create_group
from story.services.notices import write_notice
from story.services.plots import create_plot
from tests.cast import Api, signed_in
from tests.conflicts.test_growth import copy, rows_read_by_postgresql, steps_of_sqlite
from tests.disciplines.downtime import approve, buy, drink, learn, open_period, scheme

PAGES = [
    ("player", "sheet", True, 11),
    ("player", "ledger", True, 7),
    ("player", "learn", True, 8),
    ("player", "spend", True, 8),
    ("player", "character-downtime", True, 17),
    ("player", "home", False, 21),
    ("player", "roster", False, 6),
    ("player", "court", False, 6),
    ("player", "boons", False, 9),
    ("player", "courtier", True, 9),
    ("player", "groups", False, 5),
    ("player", "knows", True, 10),
    ("player", "notices", False, 5),
    ("storyteller", "knows", True, 12),
    ("storyteller", "notices", False, 5),
    ("storyteller", "plots", False, 5),
    ("storyteller", "court", False, 6),
    ("storyteller", "boons", False, 8),
    ("storyteller", "roster", False, 6),
    ("storyteller", "award", False, 8),
    ("storyteller", "downtime", False, 13),
    ("storyteller", "home", False, 20),
    ("admin", "audit", False, 11),
    ("admin", "balances", False, 6),
]
ROUTES = ("characters", "learning", "drinks", "actions", "awards", "members", "audit")
ROUTES += ("groups", "boons", "notices", "plots", "help")


def grow(cast, hero, names):
    for name in names:
        other = cast.vampire(name, "brujah", cast.join(name), xp=20, celerity=1)
        approve(cast, learn(other, "potence", "prowess"), buy(hero, f"merit:{name}"))
        drink(cast, hero, other, "celerity"), buy(other, "skill:brawl"), scheme(other), scheme(hero)
        for kind in ("office", "coterie"):
            create_group(cast.storyteller, name=name, kind=kind, members=[other.pk])
        record_boon(cast.storyteller, hero, other, "minor")
        write_notice(cast.storyteller, {"everyone": True}, text=name, truth=name)
        create_plot(cast.storyteller, name=name, characters=[hero.pk])
        answer_action(cast.storyteller, scheme(hero), name)
        record_boon(other.player, other, hero, "major")


def counts(cast, hero):
    found = {}
    for role, page, of_hero, _most in PAGES:
        client = signed_in(getattr(cast, role))
        with CaptureQueriesContext(connection) as queries:
            assert client.get(cast.url(page, *[hero.pk] * of_hero)).status_code == 200
        found[role, page] = len(queries)
    api = Api(cast.admin)
    for route in ROUTES:
        with CaptureQueriesContext(connection) as queries:
            assert api.get(f"{route}/").status_code == 200
        found["api", route] = len(queries)
    return found


@pytest.mark.django_db
def test_query_counts_are_small_and_do_not_grow(cast):
    open_period(cast, actions=30)
    hero = cast.vampire("Isolde", "ventrue", cast.player, xp=90)
    grow(cast, hero, ["a"])
    small = counts(cast, hero)
    grow(cast, hero, "bcdef")
    assert counts(cast, hero) == small
    assert [
        (role, page, small[role, page])
        for role, page, _hero, most in PAGES
        if small[role, page] > most
    ] == []


def test_what_others_did_this_month_costs_a_players_home_nothing(cast):
    open_period(cast)
    cast.vampire("Isolde", "ventrue", cast.player)
    other = cast.vampire("Mateo", "brujah", cast.other, xp=20, celerity=1)
    request = learn(other, "potence", "prowess")
    action = scheme(other)
    work = steps_of_sqlite if connection.vendor == "sqlite" else rows_read_by_postgresql
    browser = signed_in(cast.player)
    home = cast.url("home")
    before = work(browser, home)
    copy(request, [{"number": n, "hold_id": None} for n in range(2, 1000)])
    copy(action, [{}] * 1000)
    assert work(browser, home) < before + 200
