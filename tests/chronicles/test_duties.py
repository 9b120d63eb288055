from itertools import product

import pytest
from django.core.exceptions import PermissionDenied

from characters.services import claims
from chronicles.models import Duty, Invite, Member, Permission, Role
from chronicles.services.members import change_member, remove_member
from tests.cast import Api, account, signed_in


def test_an_admin_gives_and_takes_duties_and_both_are_logged(cast):
    api = Api(cast.admin)
    path = f"members/{cast.player.pk}/"
    given = api.patch(path, duties=["narrator", "door", "door"]).json()
    assert (given["duties"], given["role"]) == (["door", "narrator"], "player")
    assert api.patch(path, role="player").json()["duties"] == ["door", "narrator"]
    assert api.patch(path, duties=["narrator"]).json()["duties"] == ["narrator"]
    assert str(cast.chronicle.log.first()) == "relieved pia of the duty of door"
    assert "duties" in api.patch(path, duties=["prince"]).json()
    assert Api(cast.storyteller).patch(path, duties=[]).status_code == 403
    assert Api(cast.player).patch(path, duties=["safety"]).status_code == 403


def test_the_auditor_field_is_the_auditors_duty(cast):
    api = Api(cast.admin)
    path = f"members/{cast.player.pk}/"
    api.patch(path, duties=["door"])
    read = api.patch(path, auditor=True).json()
    assert read["duties"] == ["door", "auditor"]
    # A program may send back all that it read, with one field changed.
    read = api.patch(path, **read | {"auditor": False}).json()
    assert read["duties"] == ["door"]
    assert api.patch(path, **read | {"duties": ["auditor"]}).json()["auditor"] is True


def test_a_list_of_those_who_may_agrees_with_each_member(cast):
    for number, (role, duty, playing) in enumerate(product(Role, Duty, (False, True))):
        cast.join(f"helper{number}", role, playing=playing, **{duty.value: True})
    members = Member.objects.all()
    for permission in set(Permission) - {Permission.RUN_SCENES}:  # that depends on the request
        assert {*members.who_may(permission)} == {x for x in members if x.may(permission)}
    assert not cast.admin.may(Permission.READ_SAFETY)


def test_an_invite_carries_duties_once_and_only_an_admin_makes_or_sees_it(cast):
    with pytest.raises(PermissionDenied):
        claims.invite(cast.storyteller, duties=["door"])
    made = Api(cast.admin).post("invites/", duties=["door"]).json()
    assert (made["duties"], made["uses_left"]) == (["door"], 1)
    assert not Invite.objects.visible_to(cast.storyteller)
    invite = Invite.objects.get()
    assert claims.accept_invite(account("dora"), invite).duties == [Duty.DOOR]
    assert not Invite.objects.usable()


def test_an_invite_adds_to_a_members_duties(cast):
    change_member(cast.admin, cast.storyteller, duties=["auditor"])
    sam = claims.accept_invite(cast.storyteller.user, claims.invite(cast.admin, duties=["safety"]))
    assert (sam.role, sam.duties) == ("storyteller", [Duty.SAFETY, Duty.AUDITOR])


def test_an_admin_who_steps_down_cannot_use_her_invite_for_a_duty(cast):
    other_admin = cast.join("alma", "admin")
    claims.invite(other_admin, duties=["safety"])
    change_member(cast.admin, other_admin, role="storyteller")
    assert not Invite.objects.usable()


def test_duties_do_not_come_back_with_a_member(cast):
    change_member(cast.admin, cast.player, duties=Duty.values)
    remove_member(cast.admin, cast.player)
    assert claims.accept_invite(cast.player.user, claims.invite(cast.admin)).duties == []


def test_people_says_what_each_role_and_duty_may_do(cast):
    browser = signed_in(cast.admin)
    browser.post(cast.url("person", cast.player.pk), {"role": "player", "duties": ["door"]})
    page = browser.get(cast.url("people")).text
    assert '<span class="badge">Door</span>' in page
    assert all(str(permission.label) in page for permission in Permission)
