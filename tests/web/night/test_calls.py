import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from chronicles.services.members import change_member, remove_member
from conflicts.services import calls, narrators, scenes
from conflicts.services.night import end_night
from tests.cast import Api, signed_in

NEEDS = "pia needs a storyteller"


@pytest.fixture
def club(cast):
    cast.nell = cast.join("nell", narrator=True)
    cast.hero = cast.vampire("Isolde", "ventrue", cast.player)
    cast.scene = scenes.start_scene(cast.storyteller, "The crypt", [cast.hero])
    return cast


class Screen:
    """A live page that is left open."""

    def __init__(self, member, url):
        self.browser = signed_in(member)
        self.text = self.browser.get(url).text

    def poll(self):
        url = re.search(r'hx-get="([^"]+seen=\w+)"', self.text)[1]
        self.text = self.browser.get(url, headers={"HX-Request": "true"}).text or self.text
        return self.text


def test_a_call_shows_on_open_screens_until_one_takes_it_and_she_sees_who(club):
    tonight = club.url("tonight")
    board = Screen(club.storyteller, club.url("scene", club.scene.pk))
    staff = [board, Screen(club.admin, tonight), Screen(club.nell, tonight)]
    pia = Screen(club.player, tonight)
    otto = Screen(club.other, tonight)
    pia.browser.post(club.url("call-storyteller"), {"where": "By the bar"})
    assert all(NEEDS in x.poll() and "By the bar" in x.text for x in staff)
    assert NEEDS in signed_in(club.nell).get(club.url("home")).text
    assert "You have called" in pia.poll()
    assert "By the bar" not in otto.poll()

    path = f"calls/{Api(club.nell).get('calls/').json()['results'][0]['id']}/"
    Api(club.nell).post(path + "take/")
    assert not any(NEEDS in x.poll() for x in staff)
    assert "nell is coming" in pia.poll()
    late = Api(club.storyteller).post(path + "take/")
    assert (late.status_code, late.json()["detail"]) == (409, "nell is on the way already.")

    Api(club.nell).post(path + "give-back/")
    assert NEEDS in board.poll()
    Api(club.player).send("DELETE", path)
    assert NEEDS not in board.poll()


def test_one_tap_gives_her_scene_to_those_who_run_it_and_her_character_to_nobody(club):
    calls.call_storyteller(club.player)
    assert Api(club.storyteller).get("calls/").json()["results"][0]["scene_name"] == "The crypt"
    elsewhere = scenes.start_scene(club.storyteller, "The docks", [])
    for hers in ([], [club.nell.pk]):
        narrators.set_narrators(club.storyteller, elsewhere, hers)
        seen = "".join(signed_in(club.nell).get(club.url(x)).text for x in ("home", "tonight"))
        assert NEEDS in seen
        assert not re.search("crypt|Isolde", seen + Api(club.nell).get("calls/").text)


def test_calling_again_keeps_her_one_call_and_says_where_she_is_now(club):
    first = calls.call_storyteller(club.player, "The bar")
    calls.call_storyteller(club.player, "The stairs")
    found = Api(club.storyteller).get("calls/").json()["results"]
    assert [(x["id"], x["where"]) for x in found] == [(str(first.pk), "The stairs")]
    calls.take_call(club.nell, first)
    assert calls.call_storyteller(club.player, "The yard").taken_by == club.nell


def test_a_call_lapses_when_the_night_ends_at_dawn_or_when_she_leaves(club):
    sam = Api(club.storyteller)
    call = calls.call_storyteller(club.player)
    with time_machine.travel(timezone.now() + timedelta(hours=26)):
        assert sam.get("calls/").json()["results"] == []
    calls.call_storyteller(club.other)
    remove_member(club.admin, club.other)
    assert [x["by"] for x in sam.get("calls/").json()["results"]] == ["pia"]
    end_night(club.storyteller)
    assert sam.get("calls/").json()["results"] == []
    stale = signed_in(club.storyteller).post(club.url("take-call", call.pk), follow=True)
    assert "That call is over" in stale.text


@pytest.mark.parametrize(
    ("taker", "relieve"),
    [
        ("nell", lambda admin, taker: change_member(admin, taker, duties=[])),
        ("storyteller", lambda admin, taker: change_member(admin, taker, role="player")),
        ("nell", remove_member),
    ],
)
def test_a_call_waits_again_when_its_taker_may_no_longer_answer(club, taker, relieve):
    calls.take_call(getattr(club, taker), calls.call_storyteller(club.player))
    pia = Screen(club.player, club.url("tonight"))
    ada = Screen(club.admin, club.url("tonight"))
    relieve(club.admin, getattr(club, taker))
    assert "You have called" in pia.poll()
    assert NEEDS in ada.poll()


def test_an_open_home_shows_calls_as_they_come_and_go(club):
    home = club.url("home")
    assert "seen=" not in signed_in(club.player).get(home).text
    staff = [Screen(club.storyteller, home), Screen(club.nell, home)]
    call = calls.call_storyteller(club.player)
    pia = Screen(club.player, home)
    assert all(NEEDS in x.poll() for x in staff)
    calls.take_call(club.admin, call)
    assert not any(NEEDS in x.poll() for x in staff)
    assert "ada is coming" in pia.poll()


def test_a_narrators_question_shows_on_a_storytellers_home(club):
    narrators.set_narrators(club.storyteller, club.scene, [club.nell.pk])
    sam = Screen(club.storyteller, club.url("home"))
    other_narrator = Screen(club.join("ned", narrator=True), club.url("home"))
    Api(club.nell).post("questions/", scene=club.scene, text="May she die?")
    assert "May she die?" in sam.poll()
    assert "May she die?" in signed_in(club.admin).get(club.url("home")).text
    assert "May she die?" not in other_narrator.poll()
