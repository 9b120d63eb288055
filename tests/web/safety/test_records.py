from datetime import timedelta
from importlib import import_module

import time_machine
from django.apps import apps
from django.utils import timezone

from characters.models import Character
from chronicles.models import Acceptance, SafetyRecord
from chronicles.queries.safety import club_limits
from chronicles.services.chronicles import write_introduction
from chronicles.services.deletion import delete_account
from chronicles.services.members import issue_reset_link, remove_member
from chronicles.services.safety import accept_conduct, write_record
from story.services import indexing
from tests.cast import Api, signed_in
from tests.web.safety.conftest import reset_with


def read_by(reader, owner):
    rows = Api(reader).get("safety/records/").json()["results"]
    return next((x["lines"], x["emergency_contact"]) for x in rows if x["id"] == str(owner.pk))


def test_she_chooses_who_reads_her_limits_with_her_name(club):
    pia = Api(club.player)
    pia.patch("safety/record/", lines=["Spiders"], emergency_contact="Robin")
    assert read_by(club.hana, club.player) == (["Spiders"], "Robin")
    assert read_by(club.storyteller, club.player) == read_by(club.admin, club.player) == ([], "")

    pia.patch("safety/record/", read_by_safety=False, shared_with=[club.storyteller])
    assert read_by(club.hana, club.player) == ([], "Robin")
    assert read_by(club.storyteller, club.player) == (["Spiders"], "Robin")
    assert read_by(club.admin, club.player) == ([], "")
    assert pia.patch("safety/record/", lines=[], shared_with=[club.other]).status_code == 400
    assert pia.get("safety/record/").json()["lines"] == ["Spiders"]


def test_the_clubs_list_is_the_same_whoever_wrote_what_and_in_whichever_order(club):
    def page():
        return signed_in(club.storyteller).get(club.url("club-limits")).text

    write_record(club.player, lines=["Spiders", "Drowning"], veils=["Torture"])
    write_record(club.other, lines=["Fire", "Spiders"], veils=["fire"])
    write_record(club.hugo, lines=["Clowns"], on_club_list=False)
    limits = Api(club.storyteller).get("safety/limits/").json()
    assert limits == {"lines": ["Drowning", "Fire", "Spiders"], "veils": ["Torture"]}
    before = page()
    SafetyRecord.objects.all().delete()
    write_record(club.hana, lines=["Spiders", "Fire", "Drowning"], veils=["Torture"])
    assert page() == before


def test_removing_a_member_does_not_show_which_limits_were_hers(club):
    write_record(club.player, lines=["Spiders"])
    remove_member(club.admin, club.player)
    assert club_limits(club.admin)["lines"] == ["Spiders"]
    with time_machine.travel(timezone.now() + timedelta(days=185)):
        assert club_limits(club.admin)["lines"] == []


def test_she_accepts_the_conduct_that_she_saw_and_is_asked_again_when_it_changes(cast):
    browser = signed_in(cast.player)

    def is_asked():
        return "accept the code of conduct" in browser.get(cast.url("home")).text

    assert not is_asked()
    write_introduction(cast.admin, conduct="Be kind")
    assert is_asked()
    browser.post(cast.url("accept-conduct"), {"shown": "Be kind"})
    assert not is_asked()
    write_introduction(cast.admin, conduct="Ask first")
    browser.post(cast.url("accept-conduct"), {"shown": "Be kind"})
    assert is_asked()
    assert Api(cast.player).get("safety/conduct/").json()["accepted_text"] == "Be kind"
    assert (
        "Accepted an earlier code of conduct"
        in signed_in(cast.admin).get(cast.url("club-limits")).text
    )


def test_neither_view_as_nor_a_reset_link_opens_anybodys_limits(club):
    secret = {"lines": ["zz-line"], "emergency_contact": "zz-contact", "on_club_list": False}
    write_record(club.player, shared_with=[club.storyteller.pk], **secret)
    viewing = signed_in(club.admin)
    viewing.post(club.url("view-as"), {"duty": "safety"})
    assert "zz-" not in viewing.get(club.url("club-limits")).text
    as_sam = reset_with(issue_reset_link(club.admin, club.storyteller))
    assert "zz-" not in as_sam.get(club.url("club-limits")).text
    as_pia = reset_with(issue_reset_link(club.admin, club.player))
    assert "zz-" not in as_pia.get(club.url("safety-record")).text

    signed_in(club.hana).post(club.url("reopen-record", club.player.pk))
    assert "zz-line" in as_pia.get(club.url("safety-record")).text


def test_sharing_a_sealed_record_does_not_open_it(club):
    write_record(club.player, lines=["zz-line"])
    reset_with(issue_reset_link(club.admin, club.player))
    Api(club.player).patch("safety/record/", shared_with=[club.admin])
    assert read_by(club.admin, club.player) == ([], "")


def test_deleting_an_account_deletes_its_record(club):
    write_introduction(club.admin, conduct="Be kind")
    accept_conduct(club.player)
    write_record(club.player, lines=["Spiders"], emergency_contact="Robin")
    remove_member(club.player, club.player)
    club.player.user.set_unusable_password()
    delete_account(club.player.user, "")
    assert not SafetyRecord.objects.exists()
    assert not Acceptance.objects.exists()


def test_an_upgrade_moves_labelled_limits_off_the_sheets_and_out_of_search(club):
    notes = "Fears fire.\nLines: spiders\nVeils:\n- torture\n- hospitals\nOwes Mara."
    hers = club.vampire("Isolde", "ventrue", club.player, fields={"notes": notes})
    details = {"Lines & veils": "drowning", "Haven": "A flat"}
    Character.objects.filter(pk=hers.pk).update(details=details)
    spoken = "Lines: “Kneel.”\nLimits: cannot cross water"
    his = club.vampire("Mateo", "lasombra", club.other, fields={"notes": spoken})
    sam = Api(club.storyteller)
    assert sam.get("search/?q=spiders").json()["results"]

    import_module("story.migrations.0007_limits_from_sheets").move_limits_to_records(apps, None)
    indexing.rebuild(club.chronicle.pk)
    hers.refresh_from_db()
    his.refresh_from_db()
    assert (hers.notes, hers.details) == ("Fears fire.\nOwes Mara.", {"Haven": "A flat"})
    assert his.notes == spoken
    record = SafetyRecord.objects.get()
    assert record.member == club.player
    assert (record.lines, record.veils) == (["spiders", "drowning"], ["torture", "hospitals"])
    assert sam.get("search/?q=spiders").json()["results"] == []
