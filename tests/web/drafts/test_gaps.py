"""Moving in: all the gaps of a sheet on one page, approved together."""

from characters.models import Status
from characters.services.sheets import edit_character
from conflicts.services.status import set_status
from disciplines.models import GapRequest
from disciplines.services import drafts, gaps, learning, shelf
from tests.cast import Api, refusal_codes, signed_in, xp_of
from tests.disciplines.downtime import amend, buy
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty, export


def imported(cast, name="Imre", player=None, **ratings):
    ratings = ratings or {"dominate": 2, "blood_sorcery": 1, "academics": 1}
    return cast.vampire(name, "tremere", player or cast.player, xp=5, **ratings)


def findings(cast):
    return Api(cast.admin).get("audit/").json()["findings"]


def test_one_page_fills_every_gap_and_one_tap_approves_it(cast):
    imre = imported(cast)
    client = signed_in(cast.player)
    assert "Fill in the gaps" in client.get(cast.url("home")).text
    answers = {
        "power:dominate": ["mesmerize", "compel"],
        "power:blood-sorcery": ["a-taste-for-blood"],
        "ritual": "blood-walk",  # it needs the power above
        "generation": "11",
        "sect": "camarilla",
        "predator_type": "sandman",
        "specialty:0": "Tax law",
        "convictions": "Pay debts",
        "touchstones": "A nurse",
    }
    assert client.post(cast.url("gaps", imre.pk), answers).status_code == 302
    assert 'value="Tax law"' in client.get(cast.url("gaps", imre.pk)).text
    staff = signed_in(cast.storyteller)
    assert "Filled-in sheets to approve" in staff.get(cast.url("home")).text
    page = staff.get(cast.url("waiting-gaps"))
    assert "Dominate: Compel, Mesmerize" in page.text
    staff.post(
        cast.url("approve-gaps"), {f"sheet:{k}": x for k, x in page.context["routine"].items()}
    )

    imre.refresh_from_db()
    assert set(imre.sheet.of_kind("power")) == {"compel", "mesmerize", "a-taste-for-blood"}
    assert imre.trait_name(cast.rules, "specialty:tax-law-academics") == "Tax law (Academics)"
    assert (imre.traits["generation"], imre.traits["ritual:blood-walk"]) == (11, 1)
    assert (imre.touchstones, xp_of(imre), findings(cast)) == (["A nurse"], (5, 0, 0, 5), [])
    assert "Fill in the gaps" not in client.get(cast.url("home")).text
    assert drafts.allow_rewrite(cast.storyteller, imre).sheet.choice("sect") == "camarilla"


def test_nothing_is_given_that_is_not_a_gap(cast):
    imre = imported(cast, dominate=2, generation=12)
    edit_character(cast.storyteller, imre, {"sire": "Mara"})
    api = Api(cast.player)
    for answers in (
        {"powers": ["compel", "cloud-memory", "mesmerize"]},
        {"powers": ["mesmerize", "dementation"]},  # only one dot reaches level 2
        {"powers": ["awe"]},
        {"powers": ["no-such"]},
        {"generation": 9},
        {"ritual": "blood-walk"},
        {"sect": "no-such"},
        {"specialties": ["Law (Academics)"]},
    ):
        assert "no-gap" in refusal_codes(api.post(f"gaps/{imre.pk}/send/", **answers)), answers
    assert api.post(f"gaps/{imre.pk}/send/", sire="Somebody else").status_code == 400
    assert api.post(f"gaps/{imre.pk}/send/").status_code == 400
    assert not GapRequest.objects.exists()


def test_a_gap_that_a_waiting_request_has_taken_is_not_offered(cast):
    imre = imported(cast, dominate=1)
    buy(imre, "power:compel")
    assert Api(cast.player).get(f"gaps/{imre.pk}/").json()["powers"] == []
    assert (
        Api(cast.player).post(f"gaps/{imre.pk}/send/", powers=["cloud-memory"]).status_code == 422
    )


def test_approving_the_club_leaves_what_is_restricted_changed_or_ones_own(cast):
    amend(cast, "powers", "cloud-memory", availability="restricted")
    players = {
        "Plain": cast.player,
        "Odd": cast.player,
        "Late": cast.other,
        "Own": cast.storyteller,
    }
    made = {name: imported(cast, name, player, dominate=1) for name, player in players.items()}
    for name, character in made.items():
        power = "power:cloud-memory" if name == "Odd" else "power:compel"
        gaps.send_gaps(players[name], character, {power: 1}, {})
    api = Api(cast.storyteller)
    seen = [{k: x[k] for k in ("character", "shown")} for x in api.get("gaps/").json()["results"]]
    gaps.send_gaps(cast.other, made["Late"], {"power:compel": 1}, {"sire": "Caine"})
    outcomes = api.post("gaps/approve-many/", sheets=seen).json()["outcomes"]
    assert [x["character"] for x in outcomes if not x["left"]] == [str(made["Plain"].pk)]
    assert api.post(f"gaps/{made['Odd'].pk}/approve/").status_code == 200
    assert api.post(f"gaps/{made['Odd'].pk}/approve/").status_code == 409
    assert refusal_codes(api.post(f"gaps/{made['Own'].pk}/approve/")) == {"own-character"}


def test_what_is_sent_back_can_be_changed_and_sent_again(cast):
    imre = imported(cast)
    gaps.send_gaps(cast.player, imre, {"sect:anarch": 1}, {})
    gaps.return_gaps(cast.storyteller, imre, "Not in this city")
    assert "Not in this city" in signed_in(cast.player).get(cast.url("home")).text
    assert Api(cast.storyteller).post(f"gaps/{imre.pk}/approve/").status_code == 409
    gaps.send_gaps(cast.player, imre, {"sect:camarilla": 1}, {})
    assert gaps.approve_gaps(cast.storyteller, imre).sheet.choice("sect") == "camarilla"


def test_it_never_replaces_what_the_sheet_has_gained_since(cast):
    imre = imported(cast)
    gaps.send_gaps(cast.player, imre, {"sect:anarch": 1}, {"sire": "Caine"})
    edit_character(cast.storyteller, imre, {"sect:camarilla": 1, "sire": "Mara"}, reason="Hers")
    assert Api(cast.storyteller).post(f"gaps/{imre.pk}/approve/").status_code == 409
    imre.refresh_from_db()
    assert (imre.sheet.choice("sect"), imre.sire) == ("camarilla", "Mara")


def test_a_power_that_was_filled_in_can_be_undone_and_the_dead_wait_for_nothing(cast):
    imre = imported(cast)
    gaps.send_gaps(cast.player, imre, {"power:compel": 1}, {})
    gaps.approve_gaps(cast.storyteller, imre)
    learning.undo_learning(cast.storyteller, imre.requests.get(), "A mistake")
    gaps.send_gaps(cast.player, imre, {"power:cloud-memory": 1}, {})
    set_status(cast.storyteller, imre, Status.DEAD)
    assert Api(cast.storyteller).get("gaps/").json()["results"] == []
    assert Api(cast.player).post(f"gaps/{imre.pk}/send/", sect="anarch").status_code == 409


def test_in_requiem_she_adds_her_covenant_specialties_and_a_rite(requiem):
    renee = requiem.vampire("Renée", "mekhet", requiem.player, cruac=1, auspex=2, occult=2)
    api = Api(requiem.player)
    found = api.get(f"gaps/{renee.pk}/").json()
    assert [x["discipline"] for x in found["powers"]] == ["cruac"]
    assert found["specialties"] == [["occult"]] * 3
    answers = {"covenant": "invictus", "mask": "spy", "specialties": ["Ghosts (Occult)"]}
    api.post(f"gaps/{renee.pk}/send/", powers=found["powers"][0]["powers"][:1], **answers)
    sheet = gaps.approve_gaps(requiem.storyteller, renee).sheet
    assert (sheet.choice("mask"), len(sheet.of_kind("power"))) == ("spy", 1)
    assert (sheet.of_kind("specialty"), findings(requiem)) == ({"ghosts-occult": 1}, [])


def test_what_waits_and_what_staff_put_on_the_shelf_come_back_from_an_export(requiem):
    renee = requiem.vampire("Renée", "mekhet", requiem.player)
    gaps.send_gaps(requiem.player, renee, {"covenant:invictus": 1}, {"touchstones": ["A nurse"]})
    shelf.add_ready_made(requiem.storyteller, "daeva", "A florist")
    shelf.set_on_shelf(requiem.storyteller, "mekhet", on_shelf=False)
    admin = empty("requiem")
    bring(admin, export(requiem.admin))
    for path, field in (
        ("gaps/", "lines"),
        ("ready-made/", "concept"),
        ("ready-made/", "on_shelf"),
    ):
        here, there = (Api(x).get(path).json()["results"] for x in (requiem.admin, admin))
        assert [x[field] for x in here] == [x[field] for x in there] != []


def test_the_queue_that_staff_are_sent_to_leads_on_to_the_filled_in_sheets(cast):
    gaps.send_gaps(cast.player, imported(cast), {"sect:anarch": 1}, {})
    assert cast.url("waiting-gaps") in signed_in(cast.storyteller).get(cast.url("downtime")).text
