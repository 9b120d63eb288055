import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from characters.services import claims
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict, Throttled
from chronicles.models import Invite, User
from chronicles.services import accounts, members
from chronicles.services.deletion import delete_account
from tests.access.test_every_url import TABLES, send
from tests.access.tour import Tour
from tests.cast import Api, Cast, account, race, signed_in, xp_of
from tests.disciplines.downtime import approve, buy, open_period

NAME = "Zoë.Quill"
PASSWORD = "a long passphrase"


def with_password(user):
    user.set_password(PASSWORD)
    user.save()
    return user


def tables_holding(text):
    def read(value):  # a portrait is not text
        binary = isinstance(value, bytes | memoryview)
        return str(value, "utf-8", "replace") if binary else str(value)

    return {
        model.__name__
        for model in apps.get_models()
        for row in model.objects.values_list()
        if any(text.lower() in read(value).lower() for value in row)
    }


@pytest.fixture
def zoe(cast):
    member = cast.join(NAME)
    with_password(member.user)
    return member


def test_the_books_stay_whole_and_the_name_is_left_nowhere(cast, zoe):
    open_period(cast)
    hero = cast.vampire("Isolde", "ventrue", xp=30)
    other = cast.vampire("Mateo", "brujah")
    hero = edit_character(cast.storyteller, hero, {"player": zoe})
    approve(cast, buy(hero, "skill:brawl"))
    members.issue_reset_link(cast.admin, zoe)
    members.change_member(cast.admin, zoe, role="storyteller", auditor=True)
    Api(zoe).post("awards/", characters=[other], amount=2, reason="Costume", key="hers")
    admin = Api(cast.admin)
    admin.post("characters/", name="Anna", player=NAME, key="once")
    before = xp_of(hero), xp_of(other), admin.get("audit/").json()["findings"]
    assert tables_holding(NAME) == {"User", "Receipt"}
    assert f"handed Isolde to {NAME}" in admin.get("log/").text

    client = signed_in(zoe)
    done = client.post("/account/delete/", {"password": PASSWORD}, follow=True)

    assert "Your account is deleted." in done.text
    assert client.get(cast.url("home")).url.startswith("/sign-in/")
    assert tables_holding(NAME) == set()
    assert (xp_of(hero), xp_of(other), admin.get("audit/").json()["findings"]) == before
    assert "handed Isolde to a former member" in signed_in(cast.admin).get(cast.url("log")).text
    assert "a former member" in signed_in(cast.admin).get(cast.url("ledger", other.pk)).text
    assert admin.post("characters/", name="Anna", player=NAME, key="once").status_code == 409
    assert cast.chronicle.characters.filter(name="Anna").count() == 1


@pytest.mark.parametrize("table", TABLES)
def test_no_page_or_route_copies_a_username_into_stored_text(db, table):
    for name in ("ada", "sam", "pia", "otto"):
        user = account(name, may_create_chronicles=True)
        User.objects.filter(pk=user.pk).update(username=f"{NAME}.{name}")  # found by its handle
    tour = Tour(table)
    for row in (row for row in tour.rows if row.method != "get"):
        for who in tour.let_in(row):
            send(tour.be(who), row, row.url(tour.world))
    assert tables_holding(NAME) == {"User"}


def test_the_api_deletes_too_and_the_token_dies(zoe):
    api = Api(zoe)
    path = f"/api/v1/accounts/{zoe.user.pk}/delete/"
    assert api.post(path, password="wrong").json() == {"password": ["That is not your password."]}
    assert api.post(path).status_code == 400
    assert api.post(path, password=PASSWORD, key="k").status_code == 204
    assert api.get("characters/").status_code == 401


def test_a_borrowed_phone_cannot_guess_the_password_here(zoe):
    for _ in range(accounts.GUESSES_A_MINUTE):
        with pytest.raises(ValidationError):
            delete_account(zoe.user, "wrong")
    with pytest.raises(Throttled):
        delete_account(zoe.user, PASSWORD)


def test_nor_where_the_password_is_changed(zoe):
    client = signed_in(zoe)
    guess = {"old_password": "wrong"}
    answers = [client.post("/account/password/", guess).status_code for _ in range(6)]
    assert answers == [200] * 5 + [429]


def test_the_last_admin_hands_over_first(cast):
    ada = with_password(cast.admin.user)
    shared = Cast(name="Graz by Night")
    members.change_member(shared.admin, shared.storyteller, role="admin")

    refusal = signed_in(ada).post("/account/delete/", {"password": PASSWORD})
    assert "You are the only admin of Vienna by Night." in refusal.text
    assert ada.memberships.filter(left_at=None).count() == 2

    members.change_member(cast.admin, cast.storyteller, role="admin")
    delete_account(ada, PASSWORD)
    assert not User.objects.named("ada").exists()


def test_an_admin_who_is_alone_may_go_and_leaves_no_way_in(cast):
    claims.invite(cast.storyteller)
    for member in (cast.storyteller, cast.player, cast.other):
        members.remove_member(cast.admin, member)
    delete_account(with_password(cast.admin.user), PASSWORD)
    assert not cast.chronicle.members.present().exists()
    assert not Invite.objects.usable().exists()


def test_the_last_operator_hands_over_first(db):
    operator = with_password(account("root", runs_site=True))
    heir = account("heir")
    with pytest.raises(Conflict, match="alone run this site"):
        delete_account(operator, PASSWORD)
    signed_in(operator).post(f"/site/{heir.pk}/share/", {"password": PASSWORD})
    delete_account(operator, PASSWORD)
    assert accounts.first_account_path() is None


def test_of_two_admins_who_go_at_once_one_stays(transactional_db):
    cast = Cast()
    members.change_member(cast.admin, cast.storyteller, role="admin")
    both = [with_password(member.user) for member in (cast.admin, cast.storyteller)]
    results = race(*(lambda user=user: delete_account(user, PASSWORD) for user in both))
    assert {type(result) for result in results} == {type(None), Conflict}
    assert cast.chronicle.members.present().filter(role="admin").count() == 1
