import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Status
from characters.services.sheets import edit_character
from chronicles.models import User
from chronicles.services.members import remove_member, switch_playing
from conflicts.models import Deed
from conflicts.queries.lineup import Side
from conflicts.services import attention, clashes, combat, conditions, effects, scenes
from conflicts.services.challenges import settle_challenge
from conflicts.services.night import end_night
from conflicts.services.status import set_status
from conflicts.services.trackers import set_trackers
from conflicts.services.undo import undo
from tests.cast import signed_in

HTMX = {"HX-Request": "true"}


class Screen:
    def __init__(self, member, url):
        self.browser = signed_in(member)
        self._note(self.browser.get(url))

    def _note(self, reply):
        if reply.status_code == 200:
            self.url = re.search(r'hx-get="([^"]+seen=\w+)"', reply.text)[1]
        return reply

    def poll(self):
        return self._note(self.browser.get(self.url, headers=HTMX))


@pytest.fixture
def screens(night):
    board = Screen(night.storyteller, night.url("scene", night.scene.pk))
    return board, Screen(night.player, night.url("tonight"))


def test_an_unchanged_poll_is_one_query_and_a_204(screens, django_assert_num_queries):
    for screen in screens:
        with django_assert_num_queries(1):
            assert screen.poll().status_code == 204


@pytest.mark.parametrize(
    "shut_out",
    [
        lambda night: Session.objects.all().delete(),
        lambda night: User.objects.update(password="another"),
        lambda night: remove_member(night.admin, night.player),
    ],
)
def test_a_poll_is_not_answered_for_somebody_who_has_been_shut_out(night, screens, shut_out):
    shut_out(night)
    reply = screens[1].browser.get(screens[1].url, headers=HTMX)
    assert reply.status_code == 404 or reply["HX-Redirect"] == "/sign-in/"


def test_a_server_that_has_never_seen_the_page_also_answers_204(screens):
    caches["panels"].clear()
    assert [screen.poll().status_code for screen in screens] == [204, 204]


@pytest.mark.parametrize(
    "change",
    [
        lambda night: set_trackers(night.admin, night.isolde, {"health": 1}),
        lambda night: edit_character(night.admin, night.jenny, {"name": "Jennifer"}),
        lambda night: edit_character(
            night.admin, night.isolde, {"attribute:stamina": 3}, reason="Slip"
        ),
        lambda night: conditions.add_condition(night.admin, night.isolde, "prone"),
        lambda night: night.attend(night.jenny, night.isolde),
        lambda night: night.use(night.wren, "unseen-passage"),
        lambda night: night.use(night.isolde, "awe", night.jenny, by=night.player),
        lambda night: scenes.add_mortal(night.admin, night.scene),
        lambda night: scenes.leave_scene(night.other, night.scene, night.mateo),
        lambda night: combat.set_order(night.admin, night.scene, {night.jenny: 4}),
        lambda night: scenes.end_scene(night.admin, night.scene),
    ],
)
def test_a_change_reaches_the_board_and_the_phone_once(night, screens, change):
    change(night)
    assert [x.poll().status_code for x in (*screens, *screens)] == [200, 200, 204, 204]


def test_what_concerns_other_players_costs_a_phone_nothing(
    night, screens, django_assert_num_queries
):
    night.use(night.mateo, "entrancement", night.jenny, rouse_failures=1)
    with django_assert_num_queries(1):
        screens[1].poll()


def test_attention_redraws_only_the_screens_that_show_it(night, django_assert_num_queries):
    staff = night.storyteller
    scene = night.scene.pk
    elsewhere = scenes.start_scene(staff, "The cellar", [night.wren])
    other_board = Screen(staff, night.url("scene", elsewhere.pk))
    pages = [("tonight",), ("scene", scene), ("scene-person", scene, night.jenny.pk)]
    showing = [Screen(staff, night.url(*page)) for page in pages]
    showing.append(Screen(night.player, night.url("tonight")))

    def check():
        assert [x.poll().status_code for x in showing] == [200] * 4
        with django_assert_num_queries(5):
            assert [x.poll().status_code for x in (*showing, other_board)] == [204] * 5

    gaze = attention.record_attention(staff, night.scene, night.jenny, night.isolde, "gaze")
    check()
    attention.end_attention(staff, gaze)
    check()


def test_a_power_redraws_no_other_scenes_board(night, django_assert_num_queries):
    stranger = night.vampire("Stranger", "brujah")
    elsewhere = scenes.start_scene(night.storyteller, "The cellar", [stranger])
    board = Screen(night.storyteller, night.url("scene", elsewhere.pk))
    night.dominate(night.isolde, night.jenny)
    with django_assert_num_queries(1):
        assert board.poll().status_code == 204


def test_an_undo_redraws_no_other_scenes_board(night, screens, django_assert_num_queries):
    stranger = night.vampire("Stranger", "brujah")
    elsewhere = scenes.start_scene(night.storyteller, "The cellar", [stranger])
    effect = night.dominate(night.isolde, night.jenny)
    board = Screen(night.storyteller, night.url("scene", elsewhere.pk))
    assert [x.poll().status_code for x in screens] == [200, 200]
    undo(night.storyteller, effect.began_by)
    assert [x.poll().status_code for x in screens] == [200, 200]
    with django_assert_num_queries(1):
        assert board.poll().status_code == 204


@pytest.mark.parametrize(
    "change",
    [
        lambda night: set_status(night.storyteller, night.jenny, Status.DEAD),
        lambda night: edit_character(night.admin, night.jenny, {"name": "Jennifer"}),
    ],
)
def test_a_death_or_a_rename_redraws_only_the_scenes_that_it_concerns(
    night, screens, change, django_assert_num_queries
):
    player = night.join("cleo")
    cellar = scenes.start_scene(night.storyteller, "Cellar", [night.vampire("A", "brujah", player)])
    elsewhere = [
        Screen(night.storyteller, night.url("scene", cellar.pk)),
        Screen(player, night.url("tonight")),
    ]
    change(night)
    assert [x.poll().status_code for x in screens] == [200, 200]
    with django_assert_num_queries(2):
        assert [x.poll().status_code for x in elsewhere] == [204, 204]


def cursed(night, stranger):
    effects.add_effect(night.storyteller, night.isolde, user=stranger, name="Curse", revealed=True)


def attacked(night, stranger):
    settle_challenge(night.storyteller, stranger, night.isolde, attack="brawl", throw="loss")


def awed(night, stranger):
    night.use(night.isolde, "awe", stranger, scene=None, override="From afar")


def asked_about(night, stranger):
    scenes.add_to_scene(night.storyteller, night.scene, [stranger])
    night.use(night.isolde, "awe", stranger, by=night.player)
    scenes.leave_scene(night.storyteller, night.scene, stranger)


@pytest.mark.parametrize("meeting", [cursed, attacked, awed, asked_about])
def test_a_rename_reaches_every_panel_that_names_somebody_from_outside_its_scene(night, meeting):
    stranger = night.vampire("Stranger", "brujah", fields={"listed": True})
    meeting(night, stranger)
    panels = [
        Screen(night.storyteller, night.url("scene", night.scene.pk)),
        Screen(night.player, night.url("tonight")),
        Screen(night.player, night.url("sheet", night.isolde.pk)),
    ]
    edit_character(night.admin, stranger, {"name": "Nemo"})
    quick = [x.browser.get(x.url, headers=HTMX).status_code for x in panels]
    caches["panels"].clear()
    assert quick == [x.poll().status_code for x in panels]
    assert quick[1] == 200


def test_undoing_a_scenes_end_brings_it_back_to_the_phones(night, screens):
    scenes.end_scene(night.storyteller, night.scene)
    assert [x.poll().status_code for x in screens] == [200, 200]
    undo(night.storyteller, Deed.objects.first())
    assert [x.poll().status_code for x in screens] == [200, 200]


def a_clash_dismissed(night):
    sides = [Side(x, "mesmerize", aware=True) for x in (night.isolde, night.mateo)]
    clashes.dismiss_clash(
        night.storyteller, clashes.call_clash(night.storyteller, sides, wait=True)
    )


def a_pierced_effect_ended(night):
    lie = effects.add_effect(
        night.storyteller, night.jenny, user=night.wren, power="forgetful-mind"
    )
    sides = [Side(night.wren, effect=lie), Side(night.isolde, "scry-the-soul")]
    clashes.call_clash(night.storyteller, sides, winner=night.isolde, override="She may")
    effects.end_effect(night.storyteller, lie)


@pytest.mark.parametrize("ending", [a_clash_dismissed, a_pierced_effect_ended])
def test_what_an_undo_brings_back_reaches_a_phone_that_no_longer_showed_it(night, ending):
    ending(night)
    phone = Screen(night.player, night.url("tonight"))
    night.undo()
    assert phone.poll().status_code == 200


def test_an_effect_that_runs_out_changes_the_screens_with_no_write(night, screens, clock):
    night.use(night.isolde, "entrancement", night.jenny)
    night.use(night.selene, "subsume-the-spirit", body_location="The crypt")
    bystander = Screen(night.other, night.url("tonight"))
    clock.shift(600)  # her result has left the top of her phone
    assert [x.poll().status_code for x in screens] == [200, 200]
    clock.shift(2999)
    assert {x.poll().status_code for x in (*screens, bystander)} == {204}
    clock.shift(1)
    assert {x.poll().status_code for x in (*screens, bystander)} == {200}


def test_a_storyteller_who_switches_to_playing_loses_the_board(night, screens):
    switch_playing(night.storyteller, True)
    assert screens[0].poll().status_code == 403


def test_a_panel_holds_nothing_that_could_be_typed_in(night):
    night.dominate(night.isolde, night.jenny)
    night.dominate(night.mateo, night.jenny)
    staff = [("tonight",), ("scene", night.scene.pk), ("clash", night.offers()[0].pk)]
    staff.append(("scene-person", night.scene.pk, night.isolde.pk))
    for member, page in [(night.player, ("tonight",)), *((night.storyteller, x) for x in staff)]:
        panel = signed_in(member).get(night.url(*page) + "?seen=0", headers=HTMX).text
        assert "<button" in panel
        assert not re.search(r'<(select|textarea|input(?! type="hidden"))', panel)


def test_queries_do_not_grow_with_the_scene(night):
    staff = signed_in(night.storyteller)
    phone = signed_in(night.player)
    crowd = []

    def fill(size):
        while len(crowd) < size:
            crowd.append(mortal := scenes.add_mortal(night.storyteller, night.scene))
            night.dominate(night.isolde, mortal)
            night.use(night.isolde, "awe", mortal, by=night.player)
            conditions.add_condition(night.storyteller, mortal, "prone")
        night.dominate(night.mateo, crowd[-1])
        combat.set_order(night.storyteller, night.scene, dict.fromkeys(crowd, 3))

    def counts():
        lineup = "&".join(f"who={x.pk}" for x in [night.isolde, *crowd[:5]])
        pages = [
            (staff, night.url("scene", night.scene.pk)),  # it loads the snapshot
            (staff, night.url("scene", night.scene.pk)),
            (staff, f"{night.url('new-clash')}?{lineup}"),
            (staff, night.url("tonight")),
            (phone, night.url("tonight")),
        ]
        for browser, url in pages:
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(url).status_code == 200
            yield len(queries)

    phone.get(night.url("tonight"))
    fill(1)
    few = list(counts())
    fill(12)
    assert list(counts()) == few
    assert all(count <= most for count, most in zip(few, (24, 14, 7, 12, 15), strict=True)), few


def test_a_verdict_stays_on_the_phone_for_ten_minutes(night, screens, clock):
    clash = night.clash((night.isolde, "compel"), (night.mateo, "compel"), wait=True)
    clashes.change_side(night.storyteller, clash, night.isolde, aware=True)
    assert "Spend Willpower" in screens[1].poll().text
    night.verdict(night.mateo)
    assert "Your power gives way" in screens[1].poll().text
    clock.shift(600)
    assert "Clash of Wills" not in screens[1].poll().text


def test_a_poll_is_not_answered_once_its_session_has_run_out(night, clock):
    phone = Screen(night.player, night.url("tonight"))
    clock.shift(timedelta(days=90, minutes=-5))
    assert phone.poll().status_code == 204
    clock.shift(timedelta(minutes=6))
    assert phone.browser.get(phone.url, headers=HTMX)["HX-Redirect"] == "/sign-in/"


def test_a_whole_record_that_is_saved_reaches_the_phones(night, screens):
    night.mateo.listed = False
    night.mateo.save()
    assert screens[1].poll().status_code == 200


def test_an_update_reaches_the_panel_of_what_it_now_links_to(night):
    elsewhere = scenes.start_scene(night.storyteller, "The cellar")
    board = Screen(night.storyteller, night.url("scene", elsewhere.pk))
    night.scene.presences.filter(character=night.jenny).update(scene=elsewhere)
    assert "Jenny" in board.poll().text


def test_the_nights_end_takes_undo_off_an_ended_scenes_board(night):
    scenes.end_scene(night.storyteller, night.scene)
    board = Screen(night.storyteller, night.url("scene", night.scene.pk))
    end_night(night.storyteller)
    assert board.poll().status_code == 200
