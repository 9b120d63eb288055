"""Signing in by a mailed link, with Discord, or from another device."""

import re

import pytest
from django.contrib.auth import get_user
from django.core import mail as django_mail
from django.urls import reverse

from characters.services import claims
from chronicles.models import DiscordAccount, User
from chronicles.services import sign_in_links
from chronicles.services.members import issue_reset_link
from tests.cast import Api, PageClient, signed_in
from tests.discord_oauth import discord_for
from tests.smtp import deliver, later

SITE = "http://testserver"
PASSWORD = "a long password"
ASK = "/sign-in/mail/"


def who(client):
    return get_user(client).get_username()


def new_password(password):
    return {"new_password1": password, "new_password2": password}


def give_address(member, address, confirmed=True):
    fields = {"email": address, "confirmed_email": address if confirmed else ""}
    User.objects.filter(pk=member.user_id).update(**fields)
    member.user.refresh_from_db()


@pytest.fixture
def pia(cast, settings):
    settings.SENDS_MAIL = True
    settings.PUBLIC_URL = SITE
    cast.player.user.set_password(PASSWORD)
    cast.player.user.save()
    give_address(cast.player, "pia@example.org")
    return cast.player


@pytest.fixture
def discord(settings):
    with discord_for(settings, SITE) as server:
        yield server


def mailed_links():
    deliver()
    found = [(x.to[0], re.search(r"http\S+", x.body)[0]) for x in django_mail.outbox]
    django_mail.outbox.clear()
    return found


def link_for(name):
    PageClient().post(ASK, {"name": name})
    ((_address, link),) = mailed_links()
    return link


def through(discord, client, next=""):
    consent_page = client.get(reverse("discord"), {"next": next})["Location"]
    return client.get(discord.authorize(consent_page), follow=True)


def link_discord(discord, client, password=PASSWORD):
    through(discord, client)
    return client.post(reverse("discord-account"), {"password": password})


def opened_by(discord):
    through(discord, client := PageClient())
    return who(client)


def join_with(discord, invite):
    path = reverse("join", args=[invite.code])
    client = PageClient()
    assert 'value="nightowl"' in through(discord, client, path).text
    client.post(path, {"username": "nightowl"})
    return client


def test_a_mailed_link_survives_a_scanner_and_then_works_once(pia):
    link = link_for("PIA@example.org")
    scanner = PageClient()
    scanner.head(link)
    assert "Sign in as pia" in scanner.get(link, follow=True).text
    assert not who(scanner)
    (hers := PageClient()).post(link)
    assert who(hers) == "pia"
    assert scanner.post(link).status_code == 404


def test_a_mailed_link_leads_on_to_where_she_was_going_but_not_off_the_site(pia, cast):
    for asked, reached in [(cast.url("more"), cast.url("more")), ("//example.org/", "/")]:
        (client := PageClient()).post(f"{ASK}?next={asked}", {"name": "pia"})
        assert client.post(mailed_links()[0][1])["Location"] == reached


def test_a_mailed_link_ends_with_time_a_new_address_or_a_new_password(pia):
    link = link_for("pia")
    with later(minutes=16):
        assert PageClient().post(link).status_code == 404
    give_address(pia, "new@example.org")
    assert PageClient().post(link).status_code == 404
    link = link_for("pia")
    fields = {"old_password": PASSWORD, **new_password("another long one")}
    signed_in(pia).post(reverse("change-password"), fields)
    assert PageClient().post(link).status_code == 404


def test_of_two_who_use_a_link_at_once_only_one_gets_in(pia):
    key = link_for("pia").split("/")[-2]
    both = [sign_in_links.find_link(key), sign_in_links.find_link(key)]
    assert [sign_in_links.use_link(x) for x in both] == [True, False]


def test_asking_tells_nothing_of_an_account_and_only_a_confirmed_address_is_mailed(pia, cast):
    give_address(cast.other, "otto@example.org", confirmed=False)
    answers = set()
    for name in ("pia", "otto", "otto@example.org", "sam", "nobody"):
        replies = [PageClient().post(ASK, {"name": name}, follow=True) for _try in range(6)]
        answers.add(tuple((x.status_code, "on its way" in x.text) for x in replies))
    assert answers == {((200, True),) * 5 + ((429, False),)}
    assert [address for address, _link in mailed_links()] == ["pia@example.org"] * 5


def test_neither_is_offered_until_it_is_set_up(db):
    assert not re.search("Discord|Mail me", PageClient().get(reverse("sign-in")).text)
    assert PageClient().get(reverse("discord")).status_code == 404


def test_discord_signs_in_only_while_it_is_linked_which_takes_her_password(pia, discord):
    discord.user |= {"username": "pia", "email": "pia@example.org", "verified": True}
    assert "No account here is linked" in through(discord, PageClient()).text
    hers = signed_in(pia)
    assert "not your password" in link_discord(discord, hers, "a guess").text
    assert not opened_by(discord)
    link_discord(discord, hers)
    discord.user["username"] = "renamed"
    assert opened_by(discord) == "pia"
    hers.post(reverse("unlink-discord"))
    assert not opened_by(discord)


def test_a_discord_account_is_linked_to_one_account(pia, cast, discord):
    link_discord(discord, signed_in(pia))
    assert "linked to another account" in through(discord, his := signed_in(cast.other)).text
    assert (who(his), DiscordAccount.objects.get().user) == ("otto", pia.user)


@pytest.mark.parametrize("fault", ["refused", "down", "wrong secret", "odd reply", "elsewhere"])
def test_when_the_trip_to_discord_fails_she_is_told_and_stays_out(pia, discord, settings, fault):
    link_discord(discord, signed_in(pia))
    discord.consents = fault != "refused"
    discord.is_down = fault == "down"
    if fault == "wrong secret":
        settings.DISCORD_CLIENT_SECRET = "a slip"
    if fault == "odd reply":
        del discord.user["id"]
    client = PageClient()
    way_back = discord.authorize(client.get(reverse("discord"))["Location"])
    if fault == "elsewhere":
        (client := PageClient()).get(reverse("discord"))
    (message,) = client.get(way_back, follow=True).context["messages"]
    assert (message.level_tag, who(client)) == ("error", "")


def test_a_newcomer_joins_with_discord_and_gets_the_sheet_of_her_invite(cast, discord):
    anna = cast.vampire("Anna", "brujah")
    join_with(discord, claims.invite(cast.storyteller, character=anna))
    anna.refresh_from_db()
    assert anna.whose == opened_by(discord) == "nightowl"
    assert not anna.player.user.has_usable_password()


def test_joining_with_discord_never_lands_in_the_account_of_a_namesake(cast, discord):
    path = reverse("join", args=[claims.invite(cast.storyteller).code])
    through(discord, client := PageClient(), path)
    assert "That name is taken" in client.post(path, {"username": "pia"}).text
    with later(minutes=11):
        assert 'name="password"' in client.post(path, {"username": "late"}).text
    assert not who(client)
    assert not DiscordAccount.objects.exists()


@pytest.mark.parametrize(
    ("page", "fields"),
    [
        ("change-password", new_password(PASSWORD)),
        ("mail-settings", {"email": "owl@example.org"}),
        ("delete-account", {}),
    ],
)
def test_discord_stands_in_for_the_password_of_one_who_has_none(cast, discord, page, fields):
    client = join_with(discord, claims.invite(cast.storyteller))
    account = User.objects.named("nightowl").values_list("password", "email")
    before = list(account.all())
    with later(days=1):
        refusal = client.post(reverse(page), fields).text
        assert f"{reverse('discord')}?next={reverse(page)}" in refusal
        assert list(account.all()) == before
        through(discord, client, reverse(page))
        assert client.post(reverse(page), fields).status_code == 302
        assert list(account.all()) != before


def test_she_cannot_unlink_her_only_way_in(cast, discord):
    join_with(discord, claims.invite(cast.storyteller))
    linked = DiscordAccount.objects.get()
    reply = Api(linked.user).send("DELETE", f"/api/v1/discord-accounts/{linked.pk}/")
    assert (reply.status_code, opened_by(discord)) == (409, "nightowl")


def reset_by(admin, member, password):
    member.user.refresh_from_db()
    client = PageClient()
    client.post(client.get(issue_reset_link(admin, member))["Location"], new_password(password))
    return client


@pytest.mark.parametrize("taken_back_by", ["a new password", "a second link"])
def test_an_admin_who_used_her_reset_link_keeps_no_way_in(pia, cast, discord, taken_back_by):
    """Or he could read the reports that she writes once she has her account back."""
    admins = reset_by(cast.admin, pia, "the admin's first")
    fields = {"old_password": "the admin's first", **new_password(PASSWORD)}
    admins.post(reverse("change-password"), fields)
    link_discord(discord, admins)
    give_address(pia, "ada@example.org")
    token = Api(pia)
    link = link_for("pia")
    waiting, code = scan(admins)
    admins.post(reverse("first-device"), {"number": number_on(waiting, code)})
    assert opened_by(discord) == "pia"

    if taken_back_by == "a new password":
        fields = {"old_password": PASSWORD, **new_password("hers alone at last")}
        signed_in(pia).post(reverse("change-password"), fields)
    else:
        reset_by(cast.admin, pia, "hers alone at last")
    waiting.get(code)
    assert (opened_by(discord), who(admins), who(waiting)) == ("", "", "")
    assert (PageClient().post(link).status_code, token.get("").status_code) == (404, 401)
    for page in (ASK, reverse("forgotten-password")):
        PageClient().post(page, {"name": "pia"})
    assert not mailed_links()


def test_a_new_password_unlinks_discord_and_names_the_address_that_it_keeps(pia, discord):
    link_discord(discord, hers := signed_in(pia))
    fields = {"old_password": PASSWORD, **new_password("a new one!")}
    page = hers.post(reverse("change-password"), fields, follow=True).text
    assert "Whoever reads mail to pia@example.org" in page
    assert not opened_by(discord)
    assert link_for("pia")


def test_a_new_password_stops_push_to_a_phone_that_she_may_have_lost(pia):
    pia.user.devices.create(endpoint="http://127.0.0.1/lost-phone")
    fields = {"old_password": PASSWORD, **new_password("a new one!")}
    page = signed_in(pia).post(reverse("change-password"), fields, follow=True).text
    assert "notifications are off" in page
    assert not pia.user.devices.exists()


def test_her_first_password_leaves_discord_linked(cast, discord):
    client = join_with(discord, claims.invite(cast.storyteller))
    client.post(reverse("change-password"), new_password(PASSWORD))
    assert opened_by(discord) == "nightowl"
    assert PageClient().login(username="nightowl", password=PASSWORD)


def scan(first):
    page = first.post(reverse("new-device-code"), follow=True).text
    code = re.search(r'id="link" readonly value="([^"]+)"', page)[1]
    (second := PageClient()).post(code)
    return second, code


def number_on(device, code):
    return re.search(r'id="number">(\d+)', device.get(code).text)[1]


def test_a_second_device_is_signed_in_once_its_number_is_typed_on_the_first(pia):
    second, code = scan(first := signed_in(pia))
    number = number_on(second, code)
    assert "not the number" in first.post(reverse("first-device"), {"number": "x"}).text
    second.get(code)
    assert not who(second)
    first.post(reverse("first-device"), {"number": number})
    second.get(code)
    assert who(second) == "pia"
    assert PageClient().get(code).status_code == 404


def test_a_photograph_of_the_code_signs_nobody_in(pia):
    second, code = scan(first := signed_in(pia))
    photographer = PageClient()
    assert photographer.post(code, follow=True).status_code == 404
    first.post(reverse("first-device"), {"number": number_on(second, code)})
    photographer.get(code)
    assert not who(photographer)


def test_a_code_ends_with_time_or_a_new_one_and_swaps_nobodys_account(pia, cast):
    second, old = scan(first := signed_in(pia))
    third, code = scan(first)
    assert second.get(old).status_code == 404
    assert "signed in already, as otto" in signed_in(cast.other).post(code, follow=True).text
    number = number_on(third, code)
    with later(minutes=6):
        assert "run out" in first.post(reverse("first-device"), {"number": number}).text
        assert third.get(code).status_code == 404
