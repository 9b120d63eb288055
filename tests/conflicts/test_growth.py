"""Neither old nights nor long lists cost more."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from conflicts.models import Activation, Attention, Effect
from conflicts.services import combat, scenes
from tests.cast import Api, signed_in
from tests.conflicts.night import EVENING


def test_lists_take_a_fixed_number_of_queries(night):
    staff = night.storyteller

    def play():
        for ends in (True, False):
            scene = scenes.start_scene(staff, "Another", night.everybody)
            combat.set_order(staff, scene, {night.isolde: 5, night.mateo: 3})
            night.dominate(night.isolde, night.jenny, scene=scene)
            night.dominate(night.mateo, night.isolde, scene=scene, openly=True)
            if ends:
                scenes.end_scene(staff, scene)

    def counts():
        for api in (Api(staff), Api(night.player)):
            for path in ("scenes/", "activations/"):
                with CaptureQueriesContext(connection) as queries:
                    assert api.get(path).json()["results"]
                yield len(queries)

    play()
    few = list(counts())
    play()
    assert list(counts()) == few


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts the steps of SQLite's machine")
def test_old_nights_cost_the_phone_and_the_board_nothing(night):
    old = scenes.start_scene(night.storyteller, "Last year", [night.selene, night.jenny])
    effect = night.dominate(night.selene, night.jenny, scene=old)
    scenes.end_scene(night.storyteller, old)
    Effect.objects.update(ended_at=None, ends_at=EVENING - timedelta(days=1))
    history = [Effect.objects.get(), Attention.objects.first(), Activation.objects.get()]
    night.dominate(night.isolde, effect.target)
    staff, phone = signed_in(night.storyteller), signed_in(night.player)
    tonight, scene = night.url("tonight"), night.url("scene", night.scene.pk)

    def steps(browser, url):
        ticks = []
        connection.connection.set_progress_handler(lambda: ticks.append(1), 10)
        try:
            assert browser.get(url).status_code == 200
        finally:
            connection.connection.set_progress_handler(None, 0)
        return 10 * len(ticks)

    pages = [(phone, tonight), (staff, tonight), (staff, scene)]
    before = [steps(*page) for page in pages]
    for record in history:
        model = type(record)
        facts = {x.attname: getattr(record, x.attname) for x in model._meta.concrete_fields}
        model.objects.bulk_create(model(**facts | {"id": uuid4()}) for _n in range(500))
    added = [steps(*page) - was for page, was in zip(pages, before, strict=True)]
    assert max(added) < 500, added
