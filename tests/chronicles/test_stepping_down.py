"""What an admin has handed out stops working when she steps down."""

from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client

from characters.services import claims
from chronicles.core.passwords import reset_path
from chronicles.models import Invite, Member
from chronicles.services import accounts, members
from chronicles.services.deletion import delete_account


def restored(cast, eve):
    members.change_member(cast.admin, eve, role="player")
    members.change_member(cast.admin, eve, role="admin")


WAYS = {
    "removed": lambda cast, eve: members.remove_member(cast.admin, eve),
    "demoted": lambda cast, eve: members.change_member(cast.admin, eve, role="storyteller"),
    "leaves": lambda cast, eve: members.remove_member(eve, eve),
    "deleted": lambda cast, eve: delete_account(eve.user, ""),
    "demoted and restored": restored,
}


def resets(link):
    return Client().get(link).status_code == 302


def admits(invite):
    return 'name="username"' in Client().get(f"/join/{invite.code}/").text


def without_password(member):
    member.user.set_unusable_password()
    member.user.save()
    return member


@pytest.mark.parametrize("way", WAYS)
def test_her_links_and_invites_end_and_other_peoples_do_not(cast, way):
    eve = without_password(cast.join("eve", "admin"))
    link, adas = (members.issue_reset_link(x, cast.player) for x in (eve, cast.admin))
    mailed = reset_path(cast.player.user)
    other = claims.invite(cast.admin)
    invites = [claims.invite(eve, role) for role in ("player", "storyteller", "admin")]
    invites.append(claims.invite(eve, character=cast.vampire("Anna", "brujah")))
    assert all([resets(link), *map(admits, invites)])

    WAYS[way](cast, eve)
    assert not resets(link)
    assert [*map(admits, invites)] == [way == "demoted" and x.role == "player" for x in invites]
    assert all([resets(adas), resets(mailed), admits(other)])


def test_a_link_that_is_already_open_ends_too(cast):
    eve = cast.join("eve", "admin")
    phone = Client()
    form = phone.get(members.issue_reset_link(eve, cast.player)).url
    members.remove_member(cast.admin, eve)
    phone.post(form, {"new_password1": "a new passphrase", "new_password2": "a new passphrase"})
    cast.player.user.refresh_from_db()
    assert not cast.player.user.check_password("a new passphrase")


def test_an_admin_who_is_restored_issues_links_again(cast):
    restored(cast, eve := cast.join("eve", "admin"))
    assert resets(members.issue_reset_link(eve, cast.player))


def test_a_link_ends_with_the_account_of_whoever_ran_the_site(cast):
    eve = without_password(cast.join("eve")).user
    for user in (eve, cast.admin.user):
        user.runs_site = True
        user.save()
    link = accounts.operator_reset_link(eve, cast.player.user)
    assert resets(link)
    delete_account(eve, "")
    assert not resets(link)


def test_upgrading_revokes_the_invites_of_staff_who_had_already_gone(cast):
    _sams = claims.invite(cast.storyteller)
    adas = claims.invite(cast.admin)
    Member.objects.filter(pk=cast.storyteller.pk).update(role="player")
    migration = import_module("chronicles.migrations.0002_stepping_down")
    migration.revoke_invites_of_former_staff(apps, None)
    assert list(Invite.objects.usable()) == [adas]
