import logging

import pytest
from django.core import mail

from characters.models import News
from chronicles.core.passwords import reset_path
from chronicles.models import Concern, ConcernMessage, Message, Receipt
from chronicles.services.accounts import operator_reset_link
from chronicles.services.concerns import add_message, raise_concern
from chronicles.services.deletion import delete_account
from chronicles.services.members import change_member, issue_reset_link, remove_member
from conflicts.services.status import set_status
from story.models import SearchText
from tests.cast import Api, account, signed_in
from tests.web.safety.conftest import reset_with

TEXT = "zz-report"


def listed(member):
    return [x["text"] for x in Api(member).get("concerns/").json()["results"]]


def test_a_report_goes_to_its_writer_and_the_holders_whom_she_does_not_leave_out(club):
    made = Api(club.player).post("concerns/", text=TEXT, not_for=[club.hugo]).json()
    assert made["readers"] == [str(club.hana.pk)]
    assert listed(club.player) == listed(club.hana) == [TEXT]
    for member in (club.hugo, club.admin, club.storyteller, club.other):
        assert listed(member) == []


def test_each_side_is_told_on_home_until_she_has_read_the_thread(club):
    def is_told(member):
        return "Something new under Safety" in signed_in(member).get(club.url("home")).text

    thread = club.url("concern", raise_concern(club.player, TEXT).pk)
    assert (is_told(club.player), is_told(club.hana), is_told(club.admin)) == (False, True, False)
    signed_in(club.hana).post(thread, {"text": "I hear you"}, follow=True)
    assert (is_told(club.player), is_told(club.hana), is_told(club.hugo)) == (True, False, True)
    assert "I hear you" in signed_in(club.player).get(thread).text
    assert not is_told(club.player)


def test_a_new_holder_gets_an_earlier_report_only_from_its_writer(club):
    path = f"concerns/{raise_concern(club.player, TEXT).pk}/"
    change_member(club.admin, club.admin, duties=["safety"])
    assert (
        "ada was given the safety duty by ada" in signed_in(club.other).get(club.url("home")).text
    )
    assert Api(club.hana).post(path + "let-in/", member=club.admin).status_code == 403
    assert Api(club.player).post(path + "let-in/", member=club.other).status_code == 400
    assert listed(club.admin) == []
    Api(club.player).post(path + "let-in/", member=club.admin)
    assert listed(club.admin) == [TEXT]
    Api(club.player).post(path + "leave-out/", member=club.admin)
    assert listed(club.admin) == []


def test_a_holder_who_loses_the_duty_does_not_get_her_reports_back_with_it(club):
    raise_concern(club.player, TEXT)
    change_member(club.admin, club.hana, duties=[])
    assert listed(club.hana) == []
    change_member(club.admin, club.hana, duties=["safety"])
    assert listed(club.hana) == []
    remove_member(club.admin, club.hugo)
    assert "hugo no longer has" in signed_in(club.player).get(club.url("safety")).text


def test_a_report_that_nobody_reads_is_kept_and_says_so(cast):
    browser = signed_in(cast.player)
    assert "nobody would read this yet" in browser.get(cast.url("new-concern")).text
    page = browser.post(cast.url("new-concern"), {"text": TEXT, "shown": ""}, follow=True)
    assert "Nobody else can read this" in page.text


def test_a_form_opened_before_somebody_got_the_duty_sends_nothing_and_keeps_its_text(club):
    change_member(club.admin, club.admin, duties=["safety"])
    sent = {"text": TEXT, "shown": "hana\nhugo", "not_for": [club.hugo.pk]}
    page = signed_in(club.player).post(club.url("new-concern"), sent)
    assert "Now: ada" in page.text
    assert TEXT in page.text
    assert f'value="{club.hugo.pk}" checked' in page.text
    assert not Concern.objects.exists()


def test_view_as_opens_no_report_not_even_her_own(club):
    change_member(club.admin, club.admin, duties=["safety"])
    browser = signed_in(club.admin)
    browser.post(club.url("view-as"), {"duty": "safety"})
    for writer in (club.player, club.admin):
        concern = raise_concern(writer, TEXT)
        assert browser.get(club.url("concern", concern.pk)).status_code == 404
        assert str(concern.pk) not in browser.get(club.url("safety")).text
    assert browser.get(club.url("home")).status_code == 200


def test_an_admins_link_into_a_holders_account_opens_no_report_and_everybody_is_told(club):
    earlier = raise_concern(club.player, TEXT)
    browser = reset_with(issue_reset_link(club.admin, club.hana))
    later = raise_concern(club.player, TEXT)
    change_member(club.admin, club.hana, duties=["safety"])
    for concern in (earlier, later):
        assert browser.get(club.url("concern", concern.pk)).status_code == 404
    assert "reset their password" in signed_in(club.other).get(club.url("home")).text


@pytest.mark.parametrize("issuer", ["admin", "operator"])
def test_a_link_into_the_writers_account_opens_nothing_until_a_reader_reopens_it(club, issuer):
    concern = raise_concern(club.player, TEXT)
    if issuer == "admin":
        browser = reset_with(issue_reset_link(club.admin, club.player))
    else:
        browser = reset_with(operator_reset_link(account("op", runs_site=True), club.player.user))
    assert str(concern.pk) not in browser.get(club.url("safety")).text
    assert browser.post(club.url("reopen-concern", concern.pk)).status_code == 404
    club.player.user.refresh_from_db()
    browser = reset_with(reset_path(club.player.user))  # the admin may have changed her address
    assert browser.get(club.url("concern", concern.pk)).status_code == 404

    signed_in(club.hana).post(club.url("reopen-concern", concern.pk))
    assert TEXT in browser.get(club.url("concern", concern.pk)).text


def test_an_unused_link_and_a_mailed_one_close_nothing(club):
    raise_concern(club.player, TEXT)
    for member in (club.player, club.hana):
        issue_reset_link(club.admin, member)
        reset_with(reset_path(member.user))
        assert listed(member) == [TEXT]


def test_deleting_an_account_deletes_her_reports_unless_a_reset_link_had_opened_it(club):
    add_message(club.hana, raise_concern(club.other, "Otto’s"), "Thank you")
    kept = raise_concern(club.player, TEXT)
    club.other.user.set_unusable_password()
    delete_account(club.other.user, "")
    reset_with(issue_reset_link(club.admin, club.player))
    club.player.user.refresh_from_db()
    delete_account(club.player.user, "a long new password")
    assert listed(club.hana) == [TEXT]
    assert not ConcernMessage.objects.exists()
    assert Api(club.hana).send("DELETE", f"concerns/{kept.pk}/").status_code == 204


def test_a_report_lingers_in_no_receipt_log_index_export_or_mail(
    club, caplog, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(logging.getLogger("seneschal.requests"), "handlers", [caplog.handler])
    caplog.set_level(logging.INFO, "seneschal.requests")
    lines = club.chronicle.log.count()
    pia = Api(club.player)
    with django_capture_on_commit_callbacks() as after_commit:
        first, again = (pia.post("concerns/", key="k", text=TEXT).json() for _ in range(2))
        Api(club.hana).post(f"concerns/{first['id']}/messages/", key="k", text=TEXT)
    assert again == {"id": first["id"]}
    assert Concern.objects.count() == 1
    assert [x for x in Receipt.objects.all() if TEXT.encode() in bytes(x.body)] == []
    assert (club.chronicle.log.count(), after_commit, mail.outbox) == (lines, [], [])
    assert (News.objects.count(), Message.objects.count()) == (0, 0)
    assert not SearchText.objects.filter(text__contains=TEXT).exists()
    assert TEXT not in Api(club.admin).get("exports/").content.decode()
    telling = ("concerns", "safety", first["id"], club.player.user_id, club.hana.user_id)
    assert [x for x in telling if str(x) in caplog.text] == []
    pia.post("calls/", where="The bar")
    assert "calls/" in caplog.text


@pytest.mark.parametrize(
    "sent", [{"text": " "}, {"text": "x" * 20_001}, {"text": "a", "not_for": ["0" * 32]}]
)
def test_a_faulty_report_is_refused_whole(club, sent):
    assert Api(club.player).post("concerns/", **sent).status_code == 400
    assert not Concern.objects.exists()


def test_a_guest_can_still_report_when_her_visit_is_over(club):
    guest = club.join("gil")
    visitor = club.vampire("Gilles", "toreador", guest, fields={"visitor": True})
    set_status(club.storyteller, visitor, "retired")
    assert Api(guest).get("groups/").status_code == 403
    assert Api(guest).post("concerns/", text=TEXT).status_code == 201
    assert listed(guest) == listed(club.hana) == [TEXT]
