"""Neither old nights, nor absent characters, nor long lists cost more."""

from datetime import timedelta
from uuid import uuid4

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


def copy(record, changes):
    model = type(record)
    facts = {x.attname: getattr(record, x.attname) for x in model._meta.concrete_fields}
    return model.objects.bulk_create(
        model(**facts | change | {"id": uuid4()}) for change in changes
    )


def steps_of_sqlite(browser, url):
    ticks = []
    connection.connection.set_progress_handler(lambda: ticks.append(1), 10)
    try:
        assert browser.get(url).status_code == 200
    finally:
        connection.connection.set_progress_handler(None, 0)
    return 10 * len(ticks)


def rows_read_by_postgresql(browser, url):
    read = "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables"
    with connection.cursor() as cursor:
        # It would rightly read tables this small whole, so ask what it does with large ones.
        cursor.execute("ANALYZE; SET LOCAL enable_seqscan = off")
        before = cursor.execute(read).fetchone()[0]
        assert browser.get(url).status_code == 200
        return cursor.execute(read).fetchone()[0] - before


def test_old_nights_and_a_long_roster_cost_the_phone_and_the_board_nothing(night):
    old = scenes.start_scene(night.storyteller, "Last year", [night.selene, night.jenny])
    effect = night.dominate(night.selene, night.jenny, scene=old)
    scenes.end_scene(night.storyteller, old)
    Effect.objects.update(ended_at=None, ends_at=EVENING - timedelta(days=1))
    history = [Effect.objects.get(), Attention.objects.first(), Activation.objects.get()]
    night.dominate(night.isolde, effect.target)
    staff = signed_in(night.storyteller)
    phone = signed_in(night.player)
    tonight = night.url("tonight")
    scene = night.url("scene", night.scene.pk)
    work = steps_of_sqlite if connection.vendor == "sqlite" else rows_read_by_postgresql
    pages = [(phone, tonight), (staff, tonight), (staff, scene)]
    before = [work(*page) for page in pages]
    extras = copy(night.selene, [{"name": f"Extra {n}", "player_id": None} for n in range(500)])
    for record in history:
        doer = "user_id" if isinstance(record, Effect) else "character_id"
        copy(record, [{doer: extra.pk} for extra in extras] * 6)
    added = [work(*page) - was for page, was in zip(pages, before, strict=True)]
    assert min(before) > 0
    assert max(added) < 500, added


def test_the_pages_of_past_effects_and_clashes_cost_no_more_as_history_grows(night):
    effect = night.dominate(night.selene, night.jenny)
    clash = night.clash((night.isolde, "compel"), (night.mateo, "compel"))
    staff = signed_in(night.storyteller)
    work = steps_of_sqlite if connection.vendor == "sqlite" else rows_read_by_postgresql

    def grow(rows):
        for record in (effect, clash):
            days = [EVENING - timedelta(days=n + 1) for n in range(rows)]
            copy(record, [{"created_at": day, "ended_at": day} for day in days])
        return [work(staff, night.url(x)) for x in ("past-effects", "clashes", "effects")]

    before = grow(300)
    added = [after - was for after, was in zip(grow(2700), before, strict=True)]
    assert min(before) > 0
    assert max(added) < 500, added
