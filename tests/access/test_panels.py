"""Whatever a button or a route changes, no live panel goes on showing the old state."""

import re
from unittest import mock
from urllib.parse import urljoin

import pytest
from django.apps import apps
from django.core.cache import caches

from chronicles.models.watched import Watched, WatchedQuerySet
from conflicts.queries import loading
from tests.access.test_every_url import all_slow_but, send
from tests.access.tour import Tour, undone
from tests.conflicts.snapshots import check_cache, check_perception

HTMX = {"HX-Request": "true"}
POLL = re.compile(r'hx-get="([^"]+seen=\w+)"')


def live_pages(tour):
    """Each live page of the table, and each sheet, for everybody who may see it."""
    urls = {x.url(tour.world) for x in tour.rows if x.method == "get" and "api:" not in x.name}
    urls |= {tour.world.url("tonight"), tour.world.url("sheet", tour.world.hero.pk)}
    for url in sorted(urls):
        for who in ("owner", "other", "storyteller"):
            reply = tour.be(who).get(url)
            if b"seen=" in reply.content and (poll := POLL.search(reply.text)):
                yield who, urljoin(url, poll[1])


@pytest.mark.parametrize("table", all_slow_but("characters"))
def test_a_poll_is_unchanged_only_if_the_panel_is(db, table):
    tour = Tour(table)
    panels = list(live_pages(tour))
    changed = 0

    def polls():
        return {x: tour.be(x[0]).get(x[1], headers=HTMX).status_code for x in panels}

    for row in (x for x in tour.rows if x.method != "get" and tour.let_in(x)):
        with mock.patch.object(loading, "_is_committed", return_value=True):
            check_cache(tour.world.storyteller)
        caches["panels"].clear()
        assert set(polls().values()) == {204}
        with undone():
            send(tour.be(tour.let_in(row)[-1]), row, row.url(tour.world))
            check_cache(tour.world.storyteller)
            check_perception(tour.world.player)
            quick = polls()
            caches["panels"].clear()
            assert quick == polls(), row
            changed += 200 in quick.values()
    assert changed or table != "conflicts"


def test_every_watched_model_notes_its_bulk_writes():
    watched = [x for x in apps.get_models() if issubclass(x, Watched)]
    assert [x for x in watched if not isinstance(x.objects.all(), WatchedQuerySet)] == []
    assert [x for x in watched if hasattr(x.objects, "delete")] == []
    assert {*apps.get_app_config("conflicts").get_models()} <= {*watched}
