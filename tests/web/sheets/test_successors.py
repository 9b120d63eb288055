import pytest

from characters.services.claims import accept_invite, invite
from chronicles.services.chronicles import change_chronicle
from conflicts.models import Deed
from conflicts.services.status import set_status
from conflicts.services.undo import undo
from disciplines.services import drafts
from disciplines.services.actions import answer_action
from tests.cast import Api, account, signed_in, xp_of
from tests.disciplines.downtime import open_period, scheme, shown_on
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty, export


@pytest.fixture
def isolde(cast):
    change_chronicle(cast.admin, house_rules={"carry_over": 0.5})
    return cast.vampire("Isolde", "ventrue", cast.player, xp=45)


def successor(cast, name="Cosima", creature="vampire"):
    draft = drafts.submit_draft(
        cast.player, drafts.start_draft(cast.player, name, "brujah", creature)
    )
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
    heir = successor(cast)
    staff = signed_in(cast.storyteller)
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
    api = Api(cast.storyteller)
    path = f"characters/{isolde.pk}/"
    assert api.patch(path, died_on="2025-01-01").status_code == 400
    assert api.patch(path, status="dead", died_on="2199-01-01").status_code == 400
    assert api.get(path).json()["status"] == "active"


def test_a_program_that_sends_back_what_it_read_confirms_no_death(cast, isolde):
    Api(cast.player).post(f"characters/{isolde.pk}/conditions/", condition="dead")
    api = Api(cast.storyteller)
    path = f"characters/{isolde.pk}/"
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


def test_a_vampires_share_waits_for_a_vampire(cast, isolde):
    set_status(cast.storyteller, isolde, "dead")
    assert xp_of(successor(cast, "Renfield", "ghoul"))[0] == 20
    assert xp_of(successor(cast))[0] == 42.5


def test_staff_move_the_share_to_the_heir_that_they_choose(cast, isolde):
    set_status(cast.storyteller, isolde, "dead")
    first = successor(cast)
    ghoul = successor(cast, "Renfield", "ghoul")
    staff = signed_in(cast.storyteller)
    shown = shown_on(staff, cast.url("sheet", isolde.pk), "Choose the successor")
    staff.post(cast.url("heir", isolde.pk), {"heir": ghoul.pk, "shown": shown})
    assert [xp_of(x)[0] for x in (first, ghoul)] == [20, 42.5]
    staff.post(cast.url("heir", isolde.pk), {"heir": "", "shown": shown})  # a page left open
    assert [xp_of(x)[0] for x in (first, ghoul)] == [20, 42.5]


def test_one_who_followed_a_death_that_was_lifted_can_follow_another(cast, isolde):
    tom = cast.vampire("Tom", "brujah", cast.other, xp=10)
    set_status(cast.storyteller, isolde, "dead")
    heir = successor(cast)
    set_status(cast.storyteller, isolde, "active")
    set_status(cast.storyteller, tom, "dead")
    assert Api(cast.storyteller).post(f"characters/{tom.pk}/heir/", heir=heir).status_code == 200
    assert xp_of(heir)[0] == 25


def test_a_draft_chosen_for_a_death_that_was_lifted_still_gets_her_players_share(cast, isolde):
    tom = cast.vampire("Tom", "brujah", cast.other, xp=10)
    draft = drafts.start_draft(cast.player, "Cosima", "brujah")
    set_status(cast.storyteller, tom, "dead")
    Api(cast.storyteller).post(f"characters/{tom.pk}/heir/", heir=draft)
    set_status(cast.storyteller, tom, "active")
    set_status(cast.storyteller, isolde, "dead")
    drafts.approve_draft(cast.storyteller, drafts.submit_draft(cast.player, draft), "As agreed")
    assert xp_of(draft)[0] == 42.5


def test_a_draft_that_is_chosen_as_heir_is_paid_once_and_only_on_approval(cast, isolde):
    set_status(cast.storyteller, isolde, "dead")
    api = Api(cast.storyteller)
    path = f"characters/{isolde.pk}/heir/"
    assert api.post(path, heir=cast.vampire("Prince", "ventrue")).status_code == 400
    discarded, ghoul = (drafts.start_draft(cast.player, x, "brujah", "ghoul") for x in "AB")
    api.post(path, heir=discarded)
    drafts.discard_draft(cast.player, discarded)
    assert Api(cast.player).post("drafts/", name="C").json()["xp"]["available"] == 42.5
    api.post(path, heir=ghoul)
    assert (api.get(f"drafts/{ghoul.pk}/").json()["xp"]["available"], xp_of(ghoul)[0]) == (42.5, 0)
    drafts.approve_draft(cast.storyteller, drafts.submit_draft(cast.player, ghoul), "As agreed")
    assert xp_of(ghoul)[0] == 42.5


@pytest.mark.parametrize(
    ("username", "claimed", "earned"),
    [("pia", "Isolde", 42.5), ("pia", "Old Tom", 42.5), ("robert", "Old Tom", 20)],
)
def test_after_a_move_a_player_gets_her_dead_character_and_so_its_share(
    cast, isolde, username, claimed, earned
):
    cast.creature("Old Tom", "mortal", player=cast.player)
    set_status(cast.storyteller, isolde, "dead")
    admin = empty()
    bring(admin, export(cast.admin))
    slip = invite(admin, character=admin.chronicle.characters.get(name=claimed))
    cast.storyteller = admin
    cast.player = accept_invite(account(username), slip)
    assert xp_of(successor(cast))[0] == earned


def test_home_tells_a_player_of_her_dead_character_and_its_last_answer(cast, isolde):
    open_period(cast)
    answer_action(cast.storyteller, scheme(isolde), "The wards kill you.")
    set_status(cast.storyteller, isolde, "dead")
    home = signed_in(cast.player).get(cast.url("home")).text
    assert "You have no character in play" in home
    assert cast.url("sheet", isolde.pk) in home
    assert "The wards kill you." in home
