import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from characters.services.games import check_in, schedule_game
from chronicles.models import Duty, Permission
from chronicles.services.members import change_member
from conflicts.services import narrators, scenes
from story.services.events import note_for_door
from tests.cast import signed_in


def viewing(cast, duty):
    browser = signed_in(cast.admin)
    browser.post(cast.url("view-as"), {"duty": duty})
    return browser


def test_an_admin_sees_the_door_as_a_helper_does_changes_nothing_and_goes_back(cast):
    dove = cast.vampire("Dove", "toreador", cast.player)
    game = schedule_game(cast.storyteller, "Elysium", timezone.localdate())
    note_for_door(cast.storyteller, dove, "zz-blackmail")
    browser = viewing(cast, "door")
    row = cast.url("door-row", game.pk, dove.pk)
    page = browser.get(row).text
    assert ("zz-blackmail" in page, "Back to admin" in page) == (False, True)
    assert browser.get(cast.url("plots")).status_code == 403
    assert browser.post(cast.url("check-in", game.pk, dove.pk)).status_code == 403
    assert not game.attendance.exists()
    assert signed_in(cast.admin).get(cast.url("plots")).status_code == 200  # another browser
    browser.post(cast.url("view-as"))
    assert "zz-blackmail" in browser.get(row).text


def test_as_a_narrator_she_sees_the_scenes_that_have_one(cast):
    docks, crypt = (scenes.start_scene(cast.storyteller, name) for name in ("Docks", "Crypt"))
    narrators.set_narrators(cast.storyteller, docks, [cast.join("nora", narrator=True).pk])
    browser = viewing(cast, "narrator")
    assert [browser.get(cast.url("scene", x.pk)).status_code for x in (docks, crypt)] == [200, 404]


def test_no_service_runs_for_one_who_is_viewing_and_safety_stays_closed(cast):
    game = schedule_game(cast.storyteller, "Elysium", timezone.localdate())
    dove = cast.vampire("Dove", "toreador", cast.player)
    admin = change_member(cast.admin, cast.admin, duties=["safety"])
    admin.view_as(Duty.SAFETY)
    assert not admin.may(Permission.READ_SAFETY)
    with pytest.raises(PermissionDenied):
        check_in(admin, game, dove)


def test_a_demoted_admin_keeps_no_view(cast):
    browser = viewing(cast, "auditor")
    assert browser.get(cast.url("audit")).status_code == 200
    change_member(cast.join("alma", "admin"), cast.admin, role="player")
    assert browser.get(cast.url("audit")).status_code == 403
