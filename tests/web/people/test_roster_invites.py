"""A roster's Email column, from the import to the sheet in its player's hands."""

import re
from datetime import timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.utils import timezone

from characters.models import Character, RosterAddress
from characters.services import claims
from characters.services.roster_invites import set_address
from chronicles.core import delivery
from chronicles.models import Message
from tests.cast import Api, PageClient, signed_in
from tests.exchange.bring import bring, only
from tests.smtp import deliver

ROSTER = "Name,Player,E-mail,Auspex\nAnna,Jo,jo@example.org,1\nBoris,Kim,kim@example.org,1"
SIGN_UP = {"username": "newcomer", "password": "a long password"}


@pytest.fixture
def mailing(settings):
    settings.SENDS_MAIL = True
    settings.PUBLIC_URL = "http://testserver"


def addresses():
    return dict(RosterAddress.objects.values_list("character__name", "address"))


def link_to(address):
    return re.search(r"/join/\w+/", Message.objects.get(address=address).body)[0]


def invite(cast):
    return Api(cast.storyteller).post("roster-addresses/invite/").json()["invited"]


@pytest.mark.parametrize(
    "cell", ["jo@example.org", " jo@example.org ", "Jo <jo@example.org>", "mailto:jo@example.org"]
)
def test_an_address_is_kept_for_the_invite_and_is_no_note(cast, cell):
    anna, _warnings = only(cast.admin, f"Name,Player,Player's Email,Auspex\nAnna,Jo,{cell},1")
    assert addresses() == {"Anna": "jo@example.org"}
    assert "example.org" not in str(anna)


@pytest.mark.parametrize("cell", ["ask Kim", "jo@example", "jo@example.org; kim@example.org"])
def test_a_cell_that_is_not_one_address_invites_nobody_and_is_not_lost(cast, cell):
    anna, warnings = only(cast.admin, f"Name,Player,Email,Auspex\nAnna,Jo,{cell},1")
    assert (addresses(), anna["storyteller_notes"]) == ({}, f"Email: {cell}")
    assert "is not one email address" in warnings


def test_only_a_sheet_that_waits_for_its_player_keeps_an_address(cast):
    more = "\nCleo,pia,p@example.org,1\nPrince,NPC,st@example.org,1\nSpy,,st@example.org,1"
    assert "not kept" in str(bring(cast.admin, ROSTER + more)["warnings"])
    bring(cast.admin, "Name,Email,Auspex\nDora,d@example.org,1")
    bring(cast.player, "Name,Email,Auspex\nEve,e@example.org,1")
    bring(cast.admin, "Name,Player,Email,Auspex\nAnna,Max,max@example.org,1")
    assert addresses() == {
        "Anna": "jo@example.org",
        "Boris": "kim@example.org",
        "Dora": "d@example.org",
    }
    assert "example.org" not in str(Character.objects.values())


def test_each_link_carries_its_sheet_and_the_address_is_then_forgotten(cast, mailing):
    bring(cast.admin, ROSTER)
    client = signed_in(cast.storyteller)
    assert "Invite these 2" in client.get(cast.url("roster-invites")).text
    client.post(cast.url("send-roster-invites"))
    assert "Boris" not in Message.objects.get(address="kim@example.org").body
    PageClient().post(link_to("kim@example.org"), SIGN_UP)
    assert Character.objects.get(name="Boris").whose == "newcomer"
    assert addresses() == {"Anna": "jo@example.org"}


def test_nobody_is_mailed_twice_while_her_link_works(cast, mailing):
    bring(cast.admin, ROSTER)
    assert (invite(cast), invite(cast)) == (2, 0)
    bring(cast.admin, ROSTER.replace("jo@", "Jo@") + "\nCleo,Max,max@example.org,1")
    assert (invite(cast), Message.objects.count()) == (1, 3)
    with time_machine.travel(timezone.now() + timedelta(days=46)):
        assert invite(cast) == 3


def test_correcting_an_address_revokes_the_link_that_went_astray(cast, mailing):
    anna = bring(cast.admin, ROSTER)["characters"][0]["id"]
    invite(cast)
    fields = {"character": anna, "address": "joanna@example.org"}
    signed_in(cast.storyteller).post(cast.url("roster-invites"), fields)
    assert PageClient().post(link_to("jo@example.org"), SIGN_UP).status_code == 404
    assert invite(cast) == 1
    assert "Anna" in PageClient().get(link_to("joanna@example.org")).text


def test_a_page_that_showed_other_addresses_sends_nothing(cast, mailing):
    bring(cast.admin, ROSTER)
    fields = {"shown": "Anna: jo@example.org"}
    page = signed_in(cast.admin).post(cast.url("send-roster-invites"), fields, follow=True)
    assert "This has changed" in page.text
    assert not Message.objects.exists()


def test_with_no_mail_the_page_says_what_to_do_instead(cast):
    bring(cast.admin, ROSTER)
    page = signed_in(cast.storyteller).get(cast.url("roster-invites")).text
    assert "Make one link" in page
    assert "Print slips" in page
    assert "Invite these" not in page


def test_addresses_that_earlier_imports_wrote_leave_whatever_a_player_reads(cast):
    bring(cast.admin, "Name,Player,Auspex\nAnna,Jo,1\nBoris,Kim,1\nCleo,pia,1")
    own = {"Email": "vlad@schreck.net"}
    typed = cast.vampire("Vlad", "nosferatu", cast.other, fields={"details": own})
    sheets = Character.objects.filter
    sheets(name="Anna").update(storyteller_notes="A spy\n\nE-mail: jo@example.org\n\nOwes Kim")
    sheets(name="Boris").update(details={"Email": "kim@example.org", "Hat": "Tall"})
    sheets(name="Cleo").update(notes="Email: pia@example.org")
    migration = import_module("larp.migrations.0005_addresses_from_notes")
    migration.move_addresses_off_sheets(apps, None)
    assert addresses() == {"Anna": "jo@example.org", "Boris": "kim@example.org"}
    assert list(sheets().values_list("notes", "details", "storyteller_notes")) == [
        ("", {}, "A spy\n\nOwes Kim"),
        ("", {"Hat": "Tall"}, ""),
        ("", {}, "Email: pia@example.org"),
        ("", typed.details, ""),
    ]


def test_a_confirmed_claim_ends_the_mailed_link(cast, mailing):
    bring(cast.admin, ROSTER)
    invite(cast)
    claim = claims.claim(cast.player, Character.objects.get(name="Anna"))
    claims.confirm_claims(cast.storyteller, [claim.pk])
    assert PageClient().get(link_to("jo@example.org")).status_code == 404
    assert list(addresses()) == ["Boris"]


def test_an_invite_that_still_waits_does_not_go_to_an_address_since_corrected(
    cast, mailing, mailoutbox
):
    bring(cast.admin, ROSTER)
    invite(cast)
    set_address(cast.storyteller, Character.objects.get(name="Anna"), "joanna@example.org")
    deliver()
    assert [x.to for x in mailoutbox] == [["kim@example.org"]]


def test_an_invite_that_was_given_up_is_marked_and_goes_once_when_invited_again(
    cast, mailing, mailoutbox
):
    bring(cast.admin, ROSTER)
    invite(cast)
    delivery.failed(Message.objects.get(address="jo@example.org"), "No room", for_good=True)
    page = signed_in(cast.storyteller).get(cast.url("roster-invites")).text
    assert page.count("Not delivered") == page.count(">Invited<") == 1
    assert invite(cast) == 1
    signed_in(cast.admin).post(cast.url("send-all-again"))
    deliver()
    assert sorted(x.to for x in mailoutbox) == [["jo@example.org"], ["kim@example.org"]]


def test_who_joins_by_a_mailed_invite_is_asked_to_confirm_that_address(cast, mailing):
    bring(cast.admin, ROSTER)
    invite(cast)
    link = link_to("jo@example.org")
    assert 'value="jo@example.org"' in PageClient().get(link).text
    PageClient().post(link, SIGN_UP | {"email": "jo@example.org"})
    confirmation = Message.objects.get(user__username="newcomer")
    assert (confirmation.address, confirmation.user.confirmed_email) == ("jo@example.org", "")
