import pytest

from chronicles.services.chronicles import change_chronicle
from conflicts.models import Deed
from conflicts.services.status import set_status
from conflicts.services.undo import undo
from disciplines.services import drafts
from tests.cast import Api, signed_in, xp_of


@pytest.fixture
def isolde(cast):
    change_chronicle(cast.admin, house_rules={"carry_over": 0.5})
    return cast.vampire("Isolde", "ventrue", cast.player, xp=45)


def successor(cast, name="Cosima"):
    draft = drafts.submit_draft(cast.player, drafts.start_draft(cast.player, name, "brujah"))
    return drafts.approve_draft(cast.storyteller, draft, override="She will finish at the door")


def test_a_death_has_a_date_and_cause_and_only_the_next_character_gets_the_share(cast, isolde):
    death = {"status": "dead", "died_on": "2025-10-31", "cause_of_death": "Sunlight"}
    assert (
        Api(cast.storyteller).patch(f"characters/{isolde.pk}/", **death).json().items()
        >= death.items()
    )
    assert "Sunlight" in signed_in(cast.player).get(cast.url("sheet", isolde.pk)).text
    draft = Api(cast.player).post("drafts/", name="Cosima").json()
    assert draft["xp"]["available"] == 42.5
    assert [xp_of(successor(cast, name))[0] for name in ("Anna", "Berta")] == [42.5, 20]
    assert xp_of(cast.vampire("Dario", "brujah", cast.other))[0] == 0


def test_a_sheet_that_staff_make_is_a_successor_too_and_the_audit_is_clean(cast, isolde):
    Api(cast.storyteller).post(f"characters/{isolde.pk}/conditions/", condition="dead")
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": 5})
    assert xp_of(cast.vampire("Cosima", "brujah", cast.player))[0] == 22.5
    assert Api(cast.admin).get("audit/").json()["findings"] == []


def test_a_death_that_a_player_records_gives_nothing_until_staff_confirm_it(cast, isolde):
    Api(cast.player).post(f"characters/{isolde.pk}/conditions/", condition="dead")
    heir, staff = successor(cast), signed_in(cast.storyteller)
    assert xp_of(heir)[0] == 20
    assert "Confirm the death of Isolde" in staff.get(cast.url("home")).text
    for _twice in range(2):
        staff.post(cast.url("status", isolde.pk), {"status": "dead", "cause_of_death": "Fire"})
    assert xp_of(heir)[0] == 42.5
    assert "Confirm the death" not in staff.get(cast.url("home")).text


def test_undoing_a_death_takes_the_share_back_and_undoing_that_returns_it(cast, isolde):
    set_status(cast.storyteller, isolde, "dead", cause_of_death="Fire")
    heir = successor(cast)
    set_status(cast.storyteller, isolde, "active")
    assert xp_of(heir)[0] == 20
    assert Api(cast.player).get(f"characters/{isolde.pk}/").json()["cause_of_death"] == ""
    undo(cast.storyteller, Deed.objects.first())
    isolde.refresh_from_db()
    assert (xp_of(heir)[0], isolde.cause_of_death) == (42.5, "Fire")


def test_a_date_of_death_is_refused_for_the_living_and_for_the_future(cast, isolde):
    api, path = Api(cast.storyteller), f"characters/{isolde.pk}/"
    assert api.patch(path, died_on="2025-01-01").status_code == 400
    assert api.patch(path, status="dead", died_on="2199-01-01").status_code == 400
    assert api.get(path).json()["status"] == "active"


def test_a_program_that_sends_back_what_it_read_confirms_no_death(cast, isolde):
    Api(cast.player).post(f"characters/{isolde.pk}/conditions/", condition="dead")
    api, path = Api(cast.storyteller), f"characters/{isolde.pk}/"
    assert api.patch(path, **api.get(path).json()).json()["death_confirmed"] is False
    assert api.patch(path, status="dead").json()["death_confirmed"] is True


def test_a_sheet_that_is_handed_to_her_player_is_a_successor(cast, isolde):
    set_status(cast.storyteller, isolde, "dead")
    heir = cast.vampire("Cosima", "brujah")
    Api(cast.storyteller).patch(f"characters/{heir.pk}/", player="pia")
    assert xp_of(heir)[0] == 22.5


def test_a_death_that_is_lifted_and_recorded_again_pays_the_same_successor_once(cast, isolde):
    set_status(cast.storyteller, isolde, "dead")
    heir = successor(cast)
    for status in ("active", "dead"):
        set_status(cast.storyteller, isolde, status)
    assert (xp_of(heir)[0], xp_of(successor(cast, "Berta"))[0]) == (42.5, 20)
