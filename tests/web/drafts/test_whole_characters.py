"""The lists, drafts and rewrites, as programs and pages use them."""

from random import Random

import pytest

from characters.models import Kind
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict
from chronicles.services.chronicles import change_chronicle
from conflicts.services.status import set_status
from demo.sheets import deal_sheet
from disciplines.services import corrections, drafts, learning
from tests.cast import Api, refusal_codes, signed_in, xp_of
from tests.disciplines.downtime import amend, approve, buy, shown_on, status_of

# What a program written for the first release sent for a Ventrue.
BY_THE_BOOK = {
    "attributes": dict(
        zip(
            [
                "charisma",
                "wits",
                "resolve",
                "composure",
                "strength",
                "dexterity",
                "stamina",
                "manipulation",
            ],
            (4, 3, 3, 3, 2, 2, 2, 2),
            strict=True,
        )
    ),
    "skills": dict.fromkeys(["etiquette", "finance", "politics"], 3)
    | dict.fromkeys(["insight", "intimidation", "leadership", "persuasion", "subterfuge"], 2)
    | dict.fromkeys(
        ["academics", "awareness", "brawl", "driving", "melee", "occult", "stealth"], 1
    ),
    "disciplines": {"dominate": 2, "presence": 2},
    "powers": ["compel", "mesmerize", "awe", "daunt"],
    "backgrounds": {"resources": 3, "haven": 2, "contacts": 2},
}


def flags(reply):
    assert reply.status_code in (200, 201), reply.content
    return {flag["code"] for flag in reply.json()["flags"]}


def findings(cast):
    return [x["code"] for x in Api(cast.admin).get("audit/").json()["findings"]]


def sent(cast, **more):
    api = Api(cast.player)
    id = api.post("drafts/", name="Cosima", clan="ventrue").json()["id"]
    assert api.patch(f"characters/{id}/", **BY_THE_BOOK | more).status_code == 200
    return id, api.post(f"drafts/{id}/submit/")


def test_a_draft_as_the_first_release_took_it_is_approved_with_flags(cast):
    id, reply = sent(cast, details={"Predator type": "Siren", "Sire": "Mara"})
    assert flags(reply) == {"incomplete"}
    assert all(x in str(reply.json()["flags"]) for x in ("Generation", "Touchstones", "Contacts"))
    assert Api(cast.storyteller).post(f"drafts/{id}/approve/").json()["status"] == "active"
    read = Api(cast.player).get(f"characters/{id}/").json()
    assert (read["predator_type"], read["sire"], findings(cast)) == ("siren", "Mara", [])
    assert (
        Api(cast.player).patch(f"characters/{id}/", predator_type="siren", sire="Mara").json()
        == read
    )
    assert (
        Api(cast.storyteller).patch(f"characters/{id}/", **read | {"version": None}).json().items()
        >= {"details": read["details"]}.items()
    )


def test_a_fourth_generation_newcomer_with_a_pet_dragon_gets_no_green_ticks(cast):
    id, reply = sent(cast, generation=4, backgrounds={"resources": 3, "haven": 1, "Pet Dragon": 3})
    assert "off-list" in flags(reply)
    assert refusal_codes(Api(cast.storyteller).post(f"drafts/{id}/approve/")) == {"creation-unmet"}
    page = signed_in(cast.storyteller).get(cast.url("draft", id)).text
    assert page.index("Pet Dragon is not on") < page.index("Attributes")


def test_a_predator_type_applies_its_grants_and_a_generation_its_blood_potency(cast):
    id, _reply = sent(cast, predator_type="cleaver", generation=9)
    Api(cast.storyteller).post(f"drafts/{id}/approve/")
    read = Api(cast.player).get(f"characters/{id}/").json()
    assert (read["status"], read["potency"], read["flaws"]) == ("active", 2, {"dark-secret": 1})
    assert read["backgrounds"] == BY_THE_BOOK["backgrounds"] | {"herd": 2, "mask": 2}


def test_a_loresheet_among_the_seven_dots_gives_its_grants_on_approval(cast):
    wealth = {"descendant-of-hardestadt-wealth": 1}
    id, _reply = sent(cast, backgrounds={"herd": 3, "contacts": 3}, loresheets=wealth)
    Api(cast.storyteller).post(f"drafts/{id}/approve/")
    read = Api(cast.player).get(f"characters/{id}/").json()
    assert (read["backgrounds"]["resources"], read["xp"]["spent"], findings(cast)) == (3, 0, [])


def test_the_approver_sees_what_changed_since_it_was_sent_back(cast):
    id, _reply = sent(cast)
    staff = Api(cast.storyteller)
    api = Api(cast.player)
    staff.post(f"drafts/{id}/return/", reason="Name a sire")
    api.patch(f"characters/{id}/", sire="Mara", backgrounds={"contacts": 0, "herd": 2})
    api.post(f"drafts/{id}/submit/")
    assert {tuple(x.values()) for x in staff.get(f"drafts/{id}/").json()["changes"]} == {
        ("Sire", "", "Mara"),
        ("Backgrounds: Contacts", "2", ""),
        ("Backgrounds: Herd", "", "2"),
    }


def test_a_chronicle_adds_corrects_restricts_and_bans(cast, isolde):
    staff = Api(cast.storyteller)
    api = Api(cast.player)
    made = staff.post("traits/", kind="merit", name="Pet Dragon", dots=[2, 4], page="12")
    assert (made.json()["trait"], made.json()["availability"]) == ("merit:pet-dragon", "open")
    assert staff.post("traits/", trait="merit:pet-dragon", name="Again").status_code == 400
    for bad in ({"kind": "coil"}, {"dots": [3, 1]}, {"dots": []}, {"grants": ["Dragon 2"]}):
        assert staff.post("traits/", **{"kind": "merit", "name": "Bad"} | bad).status_code == 400
    reply = api.post("learning/", character=isolde, trait="merit:pet-dragon")
    assert (flags(reply), reply.json()["cost"]) == (set(), 6)
    amend(cast, "traits", "merit:pet-dragon", availability="restricted")
    assert flags(api.post("learning/", character=isolde, trait="merit:pet-dragon")) == {
        "restricted"
    }
    amend(cast, "traits", "merit:medium", availability="banned")
    assert refusal_codes(api.post("learning/", character=isolde, trait="merit:medium")) == {
        "banned"
    }
    amend(cast, "powers", "compel", availability="banned")
    dot = {"discipline": "dominate", "power": "compel", "resonance": "phlegmatic"}
    assert refusal_codes(api.post("learning/", character=isolde, **dot)) == {"banned"}
    amend(cast, "clans", "salubri", availability="banned")
    assert refusal_codes(api.post("drafts/", name="Saul", clan="salubri")) == {"banned"}
    assert (
        staff.post("characters/", name="Saul", clan="salubri", merits={"medium": 5}).status_code
        == 201
    )


def test_approving_many_leaves_what_is_flagged(cast, isolde):
    plain = buy(isolde, "merit:medium")
    odd = buy(isolde, "merit:pet-dragon")
    signed_in(cast.storyteller).post(cast.url("approve-many"), {"requests": [plain.pk, odd.pk]})
    assert status_of(plain, odd) == ["approved", "pending"]
    (left,) = Api(cast.storyteller).post("learning/approve-many/", requests=[odd]).json()["left"]
    assert "Decide it on its own" in left["why"]
    assert status_of(odd) == ["pending"]


def test_a_page_left_open_does_not_approve_what_has_been_restricted_since(cast, isolde):
    asked = buy(isolde, "merit:medium")
    client = signed_in(cast.storyteller)
    shown = shown_on(client, cast.url("request", asked.pk))
    amend(cast, "traits", "merit:medium", availability="restricted")
    client.post(cast.url("decide-request", asked.pk), {"do": "approve", "shown": shown})
    assert status_of(asked) == ["pending"]


def test_listed_traits_are_bought_labelled_undone_and_audited(cast, isolde):
    url = cast.url("spend", isolde.pk)
    form = {"trait": "background:contacts", "sphere": "Police", "label": "Sgt Holt"}
    signed_in(cast.player).post(url, form)
    approve(cast, isolde.requests.get())
    soldier = approve(cast, buy(isolde, "loresheet:sect-war-veteran-soldier"))
    herd = approve(cast, buy(isolde, "background:herd"))
    isolde.refresh_from_db()
    assert isolde.names == {"background:contacts-police-sgt-holt": "Contacts (Police: Sgt Holt)"}
    assert (xp_of(isolde)[1], findings(cast)) == (9, [])
    assert refusal_codes(Api(cast.storyteller).post(f"learning/{soldier.pk}/undo/")) == {
        "later-purchase-depends"
    }
    for request in (herd, soldier):
        learning.undo_learning(cast.storyteller, request, "A slip")
    isolde.refresh_from_db()
    assert (isolde.sheet.of_kind("unplaced"), xp_of(isolde)[1], findings(cast)) == ({}, 3, [])


@pytest.fixture
def played(cast, period):
    """She has earned 50 XP and spent 6 on Medium."""
    sheet = deal_sheet(Random(1), cast.rules, "vampire", "ventrue", predator="siren")
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    drafts.revise_draft(cast.player, draft, {**sheet.traits, "notes": "Mine"})
    made = drafts.approve_draft(cast.storyteller, drafts.submit_draft(cast.player, draft))
    cast.award(made, 30)
    approve(cast, buy(made, "merit:pet-dragon"), buy(made, "merit:pet-dragon"))
    made.refresh_from_db()
    return made


def test_a_rewrite_refunds_everything_and_buys_at_todays_prices(cast, played):
    staff = Api(cast.storyteller)
    api = Api(cast.player)
    draft = staff.post(f"characters/{played.pk}/rewrite/").json()
    assert (draft["status"], draft["xp"]["available"]) == ("draft", 50)
    assert staff.post(f"characters/{played.pk}/rewrite/").status_code == 409
    change_chronicle(cast.admin, house_rules={"prices": {"out_of_clan": 9}})
    reply = api.post(f"drafts/{draft['id']}/spend/", discipline="celerity", power="cats-grace")
    assert "out-of-clan" in flags(reply)
    assert {"what": "Merits: Pet Dragon", "before": "2", "after": ""} in reply.json()["rewritten"]
    api.patch(f"characters/{draft['id']}/", name="Cosima Lenz")
    api.post(f"drafts/{draft['id']}/submit/")
    cast.award(played, 5, "Meanwhile")
    waiting = buy(played, "skill:brawl")

    assert staff.post(f"drafts/{draft['id']}/approve/").json()["id"] == str(played.pk)
    played.refresh_from_db()
    assert (played.name, played.notes, played.status) == ("Cosima Lenz", "Mine", "active")
    assert (played.sheet.dots("celerity"), played.sheet.rating("merit:pet-dragon")) == (1, 0)
    assert (xp_of(played), status_of(waiting), findings(cast)) == (
        (55, 9, 0, 46),
        ["withdrawn"],
        [],
    )
    assert [x["name"] for x in api.get("characters/").json()["results"]] == ["Cosima Lenz"]
    assert staff.post(f"drafts/{draft['id']}/approve/").status_code == 409


def test_what_a_rewrite_refunded_cannot_be_refunded_again(cast, played):
    old = played.requests.last()
    for _twice in range(2):
        draft = drafts.allow_rewrite(cast.storyteller, played)
        drafts.approve_draft(cast.storyteller, drafts.submit_draft(cast.player, draft))
    with pytest.raises(Conflict, match="rewritten"):
        learning.undo_learning(cast.storyteller, old, "Again", override="Even so")
    with pytest.raises(Conflict):
        corrections.reverse_entry(cast.admin, played.entries.filter(kind=Kind.REWRITE)[0], "No")
    assert (xp_of(played), findings(cast)) == ((50, 0, 0, 50), [])


def test_a_rewrite_follows_its_character_to_a_new_player_and_waits_out_her_death(cast, played):
    draft = drafts.allow_rewrite(cast.storyteller, played)
    edit_character(cast.storyteller, played, {"player": cast.other})
    assert [Api(x).get(f"drafts/{draft.pk}/").status_code for x in (cast.player, cast.other)] == [
        404,
        200,
    ]
    drafts.revise_draft(cast.other, draft, {"name": "Cosima Lenz"})
    drafts.submit_draft(cast.other, draft)
    set_status(cast.storyteller, played, "dead")
    assert status_of(draft) == ["submitted"]
    assert Api(cast.storyteller).post(f"drafts/{draft.pk}/approve/").status_code == 409
    set_status(cast.storyteller, played, "active")
    assert drafts.approve_draft(cast.storyteller, draft).name == "Cosima Lenz"


def test_a_rewrite_keeps_what_was_written_meanwhile_and_flags_what_play_had_cost(cast, played):
    staff = Api(cast.storyteller)
    draft = drafts.allow_rewrite(cast.storyteller, played)
    staff.patch(f"characters/{played.pk}/", humanity=4, sire="Mara", reason="A bad night")
    assert "regained" in flags(Api(cast.player).post(f"drafts/{draft.pk}/submit/"))
    assert drafts.approve_draft(cast.storyteller, draft).sire == "Mara"


def test_a_predator_type_that_is_given_as_text_brings_its_grants(cast):
    api = Api(cast.player)
    path = f"characters/{api.post('drafts/', name='Cosima').json()['id']}/"
    draft = api.patch(path, details={"Predator type": "Cleaver"}).json()
    assert (draft["backgrounds"], draft["details"]) == ({"herd": 2, "mask": 2}, {})
