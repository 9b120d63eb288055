from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.urls import reverse

from characters.services.claims import accept_invite, invite
from chronicles.core.errors import Conflict
from chronicles.models import User
from chronicles.services.accounts import first_account_path
from chronicles.services.invites import revoke_invite
from chronicles.services.members import (
    change_member,
    issue_reset_link,
    remove_member,
    switch_playing,
)
from tests.cast import Api, Cast, account, race, signed_in

PASSWORD = "a long night in Vienna"


def sign_up(url, username):
    return Client().post(url, {"username": username, "password": PASSWORD}, follow=True)


def join_url(made):
    return reverse("join", args=[made.code])


def test_the_first_account_link_works_once(db):
    link = first_account_path()
    sign_up(link, "ada"), sign_up(link, "eve")
    assert list(User.objects.values_list("username", "runs_site")) == [("ada", True)]
    assert first_account_path() is None


def test_one_scan_signs_a_player_up_and_hands_them_their_sheet(cast):
    isolde = cast.vampire("Isolde", "ventrue")
    made = invite(cast.storyteller, character=isolde)
    page = sign_up(join_url(made), "noa")
    assert (page.request["PATH_INFO"], "Health" in page.text) == (
        cast.url("sheet", isolde.pk),
        True,
    )
    assert sign_up(join_url(made), "eve").status_code == 404


def test_invites_expire_and_can_be_revoked(cast):
    revoked = revoke_invite(cast.storyteller, invite(cast.admin))
    lapsing = invite(cast.admin, days=1)
    assert sign_up(join_url(revoked), "noa").status_code == 404
    with time_machine.travel(lapsing.expires_at + timedelta(seconds=1)):
        assert sign_up(join_url(lapsing), "noa").status_code == 404
    assert not User.objects.named("noa").exists()


def test_a_taken_name_in_any_letter_case_is_said_beside_the_field(cast):
    page = sign_up(join_url(invite(cast.admin)), "PIA")
    assert list(page.context["form"].errors) == ["username"]


def test_one_account_is_in_several_chronicles_and_an_invite_never_lowers_a_role(cast):
    second = Cast("requiem")
    assert len(Api(cast.player).get("/api/v1/chronicles/").json()["results"]) == 2
    assert accept_invite(second.storyteller.user, invite(second.admin)).role == "storyteller"


def test_only_those_allowed_create_chronicles(cast):
    body = {"name": "Graz", "ruleset": "requiem", "time_zone": "Europe/Vienna"}
    assert Api(cast.player).post("/api/v1/chronicles/", **body).status_code == 403
    api = Api(cast.admin)
    assert api.post("/api/v1/chronicles/", **body).json()["role"] == "admin"
    assert list(api.post("/api/v1/chronicles/", **body | {"time_zone": "Mars"}).json()) == [
        "time_zone"
    ]


def test_the_last_admin_stays(cast):
    for step_down in (
        lambda: remove_member(cast.admin, cast.admin),
        lambda: change_member(cast.admin, cast.admin, "player"),
    ):
        with pytest.raises(Conflict):
            step_down()


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_remove_each_other_at_once(cast):
    second = cast.join("bea", "admin")
    race(lambda: remove_member(cast.admin, second), lambda: remove_member(second, cast.admin))
    assert cast.chronicle.members.present().filter(role="admin").count() == 1


def test_somebody_removed_needs_a_new_invite(cast):
    old = invite(cast.admin)
    api = Api(cast.player)
    remove_member(cast.admin, cast.player)
    assert api.get("characters/").status_code == 404
    assert api.post(f"/api/v1/invites/{old.code}/accept/").status_code == 404
    assert api.post(f"/api/v1/invites/{invite(cast.admin).code}/accept/").status_code == 200


def test_an_admins_reset_link_works_once_for_an_account_that_is_theirs_alone(cast):
    link = issue_reset_link(cast.admin, cast.player)
    client = Client()
    form = client.get(link, follow=True).request["PATH_INFO"]
    client.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert Client().login(username="pia", password=PASSWORD)
    assert not Client().get(link, follow=True).context["validlink"]


def test_an_admin_cannot_take_over_an_account_that_plays_elsewhere_or_runs_the_site(cast):
    operator = cast.join("root")
    User.objects.filter(pk=operator.user_id).update(runs_site=True)
    Cast("requiem")
    for other in (cast.player, operator):
        with pytest.raises(PermissionDenied):
            issue_reset_link(cast.admin, other)


def test_a_reset_link_dies_when_the_account_joins_another_chronicle(cast):
    link = issue_reset_link(cast.admin, cast.player)
    Cast("requiem")
    assert not Client().get(link, follow=True).context["validlink"]


def test_staff_who_switch_to_playing_get_exactly_a_players_view(cast):
    own = cast.vampire("Ottilie", "toreador", cast.admin, fields={"storyteller_notes": "A spy"})
    cast.vampire("Listener", "nosferatu"), cast.vampire("Kit", "caitiff", cast.player)
    paths = ["characters/", f"characters/{own.pk}/", "audit/", "invites/", "log/"]
    api = Api(cast.admin)
    switch_playing(cast.admin, True)
    playing = [api.get(path).json() for path in paths]
    switch_playing(cast.admin, False)
    assert [x["text"] for x in api.get("log/").json()["results"][:2]] == [
        "switched back to staff",
        "switched to playing",
    ]
    change_member(cast.join("bea", "admin"), cast.admin, "player")
    assert playing == [api.get(path).json() for path in paths]


def test_a_token_is_shown_once_and_can_be_revoked(db):
    client = signed_in(account("pia"))
    made = client.post(reverse("account"), {"name": "bot"}).context["made"]
    bot = Client(headers={"Authorization": f"Token {made.key}"})
    assert bot.get("/api/v1/chronicles/").status_code == 200
    assert made.key not in client.get(reverse("account")).text
    client.post(reverse("revoke-token", args=[made.pk]))
    assert bot.get("/api/v1/chronicles/").status_code == 401


def test_the_account_page_marks_the_theme_in_use(cast):
    client = signed_in(cast.player)
    assert 'value="dark" aria-pressed="true"' in client.get("/account/").text
    client.post("/account/theme/", {"theme": "light"})
    page = client.get("/account/").text
    assert 'value="light" aria-pressed="true"' in page
    assert 'value="dark" aria-pressed="false"' in page


def test_a_spent_reset_link_leads_to_a_new_one(client, cast):
    assert 'href="/forgotten/"' in client.get("/reset/x/y/").text


def test_the_labels_of_signing_in_are_like_any_other(client, cast):
    assert '<label for="id_password">Password</label>' in client.get("/sign-in/").text


def test_a_reset_link_is_offered_only_where_it_can_be_issued(cast):
    User.objects.filter(username="otto").update(may_create_chronicles=True)
    admin = signed_in(cast.admin)
    pages = [admin.get(cast.url("person", x.pk)).text for x in (cast.player, cast.other)]
    assert ["Issue a password reset link" in page for page in pages] == [True, False]
