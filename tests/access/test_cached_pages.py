"""Whatever a button or a route changes, a cached sheet or XP page is the same as a fresh one."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.core.cache import caches
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from characters.services.claims import accept_invite
from chronicles.services.deletion import delete_account
from chronicles.services.invites import create_invite
from chronicles.services.members import remove_member
from conflicts.services.effects import add_effect
from tests.access.table import World
from tests.access.test_every_url import all_slow_but, send
from tests.access.tour import Tour, undone
from tests.cast import signed_in

PAGES = ("sheet", "ledger")
NEVER_THE_SAME = re.compile(r'(name="(once|csrfmiddlewaretoken)" value|data-now)="[^"]*"')


def text_of(client, url):
    return NEVER_THE_SAME.sub("", client.get(url).text)


@pytest.mark.parametrize("table", all_slow_but("characters"))
def test_a_cached_page_equals_a_fresh_one_after_any_change(db, table):
    tour = Tour(table)

    def pages():
        return [text_of(tour.be("owner"), tour.world.url(x, tour.world.hero.pk)) for x in PAGES]

    for row in (x for x in tour.rows if x.method != "get" and tour.let_in(x)):
        with undone():
            pages()
            send(tour.be(tour.let_in(row)[-1]), row, row.url(tour.world))
            cached = pages()
            caches["template_fragments"].clear()
            assert cached == pages(), row


@pytest.mark.parametrize("page", PAGES)
def test_each_member_has_her_own_copy_and_none_holds_a_forms_key(db, monkeypatch, page):
    world = World()
    url = world.url(page, world.hero.pk)
    clients = [signed_in(x) for x in (world.admin, world.storyteller, world.player)]
    stored = []
    with monkeypatch.context() as patched:  # nothing is cached, so each of these is fresh
        patched.setattr(LocMemCache, "set", lambda cache, key, text, *rest: stored.append(text))
        fresh = [text_of(x, url) for x in clients]
    assert stored
    assert not [x for x in stored if 'name="once"' in x or "csrfmiddlewaretoken" in x]
    for _visit in range(2):
        assert [text_of(x, url) for x in clients] == fresh


@pytest.mark.parametrize("page", PAGES)
def test_an_unchanged_page_reads_no_journal_or_effect(db, page):
    world = World()
    client = signed_in(world.player)
    client.get(url := world.url(page, world.hero.pk))
    with CaptureQueriesContext(connection) as queries:
        assert "Available" in client.get(url).text
    assert not [x for x in queries if re.search("characters_entry|conflicts_", x["sql"])]


def test_an_effect_leaves_a_cached_sheet_when_it_runs_out(db):
    world = World()
    add_effect(world.storyteller, world.hero, name="Dazed", duration="minutes:5", revealed=True)
    client = signed_in(world.player)
    url = world.url("sheet", world.hero.pk)
    assert "Dazed" in client.get(url).text
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert "Dazed" not in client.get(url).text


def test_a_former_members_name_leaves_a_cached_page_with_her_account(db):
    world = World()
    name = world.storyteller.user.username
    remove_member(world.admin, world.storyteller)
    client = signed_in(world.player)
    url = world.url("ledger", world.hero.pk)
    assert f"· {name}" in client.get(url).text
    world.storyteller.user.set_unusable_password()
    delete_account(world.storyteller.user, "")
    assert f"· {name}" not in client.get(url).text


def test_a_cached_sheet_is_played_again_when_her_player_rejoins(db):
    world = World()
    remove_member(world.admin, world.player)
    invite = create_invite(world.admin)
    client = signed_in(world.storyteller)
    url = world.url("sheet", world.hero.pk)
    assert "Left by its player" in client.get(url).text
    accept_invite(world.player.user, invite)
    assert "Left by its player" not in client.get(url).text
