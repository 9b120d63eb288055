from urllib.parse import urlencode

import pytest
from django.utils import timezone

from characters.services import games
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict
from conflicts.services.status import set_status
from story.services.groups import change_group
from story.services.notices import change_notice, release_held, release_notice, write_notice
from tests.access.reading import text_of
from tests.access.test_pages_left_open import left_open
from tests.cast import Api, signed_in
from tests.web.night.test_stale_pages import hidden_fields


def send(court, to, text="Holt is in town", **fields):
    return Api(court.storyteller).post("notices/", text=text, to=to, **fields)


def hearing(court, *more):
    people = (court.player, court.other, court.harpy, *more)
    return [str(x) for x in people if Api(x).get("notices/").json()["results"]]


@pytest.mark.parametrize("rule", ["characters", "groups", "game", "having", "has"])
def test_each_rule_chooses_its_audience(court, rule):
    game = games.schedule_game(court.storyteller, "Court", timezone.localdate())
    games.check_in(court.storyteller, game, court.mateo)
    for who, dots in ((court.mateo, 3), (court.isolde, 2)):
        edit_character(court.storyteller, who, {"skill:streetwise": dots}, reason="Learnt")
    to = {
        "characters": [court.mateo],
        "groups": [court.group("Owls", court.mateo, secret=True)],
        "game": game,
        "having": {"skill:streetwise": 3},
        "has": "Streetwise 3",
    }
    preview = Api(court.storyteller).post("notices/preview/", to={rule: to[rule]}).json()
    assert (preview["characters"], hearing(court)) == ([str(court.mateo.pk)], [])
    send(court, {rule: to[rule]})
    assert hearing(court) == ["otto"]


@pytest.mark.parametrize(
    "to",
    [
        {},
        {"everyone": False},
        {"everyone": True, "has": "Wits"},
        {"having": {"skill:flying": 1}},
        {"has": ";"},
    ],
)
def test_an_audience_that_means_nothing_is_refused(court, to):
    assert (send(court, to).status_code, hearing(court)) == (400, [])


def test_everybody_includes_a_player_with_no_character_and_not_one_who_joins_later(court):
    newcomer = court.join("ivo")
    send(court, {"everyone": True})
    assert hearing(court, newcomer, court.join("jo")) == ["pia", "otto", "hana", "ivo"]


def test_recipients_are_fixed_when_it_is_sent_or_released(court):
    owls = court.group("Owls", court.isolde)
    api = Api(court.storyteller)
    held = send(court, {"groups": [owls]}, hold=True).json()["id"]
    assert hearing(court) == []
    change_group(court.storyteller, owls, members=[court.mateo.pk, court.jenny.pk])
    set_status(court.storyteller, court.jenny, "dead")
    assert [api.post(f"notices/{held}/release/").status_code for _ in range(2)] == [200, 409]
    change_group(court.storyteller, owls, members=[court.isolde.pk])
    assert hearing(court) == ["otto"]
    assert api.patch(f"notices/{held}/", text="Another").status_code == 409
    assert api.patch(f"notices/{held}/", truth="It is so").json()["truth"] == "It is so"


def test_held_notices_go_out_with_everybodys_answers_and_not_with_one_characters(court):
    send(court, {"everyone": True}, hold=True)
    api = Api(court.storyteller)
    assert api.post("actions/release/", characters=[court.isolde]).json()["notices"] == 0
    tap = left_open(court.storyteller, court.url("release-answers"))
    send(court, {"everyone": True}, "A second thought", hold=True)
    assert ("Now: Notice (Everybody): A second thought" in tap(), hearing(court)) == (True, [])
    assert api.post("actions/release/").json() == {"released": 0, "notices": 2}


def test_a_player_gets_the_text_alone_and_staff_see_who_has_read_it(court):
    to = {"characters": [court.isolde, court.mateo]}
    path = f"notices/{send(court, to, truth='He is dead', source='Jenny').json()['id']}/"
    heard = Api(court.player).get(path).json()
    assert (heard.keys(), heard["rumour"]) == ({"id", "text", "rumour", "sent_at", "read"}, True)
    home = signed_in(court.player)
    assert "Holt is in town" in home.get(court.url("home")).text
    assert Api(court.player).post(f"{path}read/").json()["read"] is True
    assert "Holt is in town" not in home.get(court.url("home")).text
    found = Api(court.storyteller).get(f"{path}recipients/").json()["results"]
    assert [(x["character"], bool(x["read_at"])) for x in found] == [
        (str(court.isolde.pk), True),
        (str(court.mateo.pk), False),
    ]
    Api(court.storyteller).send("DELETE", path)
    assert hearing(court) == []


def test_the_page_sends_only_to_those_whom_it_showed(court):
    held = send(court, {"everyone": True}, hold=True).json()["id"]
    url = court.url("edit-notice", held)
    tap = left_open(court.storyteller, url, text="Hear ye", rule="everyone")
    court.vampire("Latecomer", "brujah", court.join("ivo"))
    page = tap()
    assert ("Now: Latecomer" in page, "Hear ye" in page) == (True, True)
    assert hearing(court) == []


def test_slips_hold_each_rumour_in_full_and_no_truth(court):
    send(court, {"characters": [court.isolde]}, "Long ago. " * 900 + "The end", truth="A lie")
    send(court, {"everyone": True}, "A plain notice")
    send(court, {"everyone": True}, "Not yet", source="Jenny", hold=True)
    slips = text_of(Api(court.storyteller).get("paper/?document=rumours").content)
    assert all(x in slips for x in ("Isolde has heard", "end"))
    assert not any(x in slips for x in ("A lie", "plain notice", "Not yet", "Mateo"))


def test_a_held_notice_that_would_reach_nobody_stays_held(court):
    owls = court.group("Owls")
    send(court, {"groups": [owls]}, hold=True)
    assert release_held(court.storyteller) == (0, 0)
    change_group(court.storyteller, owls, members=[court.mateo.pk])
    assert (release_held(court.storyteller), hearing(court)) == ((0, 1), ["otto"])


def test_a_sent_notice_takes_back_the_audience_that_was_read_from_it(court):
    sent = send(court, {"characters": [court.mateo]}).json()
    reply = Api(court.storyteller).patch(f"notices/{sent['id']}/", to=sent["to"], truth="A lie")
    assert reply.json()["truth"] == "A lie"


def test_a_held_notice_is_not_sent_to_nobody_or_in_words_that_were_not_seen(court):
    notice = write_notice(court.storyteller, {"has": "Streetwise 5"}, hold=True, text="Holt lives")
    with pytest.raises(Conflict, match="nobody"):
        release_notice(court.storyteller, notice)
    change_notice(court.admin, notice, {"everyone": True}, text="Holt is dead")
    with pytest.raises(Conflict, match="Holt is dead"):
        release_notice(court.storyteller, notice, text="Holt lives")
    assert hearing(court) == []


@pytest.fixture
def streetwise(court):
    """Mateo has three dots, and Isolde two and some words."""
    staff = court.storyteller
    edit_character(staff, court.mateo, {"skill:streetwise": 3}, reason="Learnt")
    edit_character(staff, court.isolde, {"skill:streetwise": 2}, reason="Learnt")
    edit_character(
        staff, court.isolde, {"details": {"Concept": "Streetwise club kid, Embraced in 1983"}}
    )
    return court


@pytest.mark.parametrize(
    "has",
    [
        "Streetwise 3",
        "streetwise 3+",
        "Streetwise: 3",
        "Streetwise 3 or more",
        "Streetwise at least 3",
        "Streetwise 3+ or Occult 5",
    ],
)
def test_a_trait_is_read_from_the_sheet_and_never_from_free_text(streetwise, has):
    roster = Api(streetwise.storyteller).get(f"characters/?{urlencode({'has': has})}").json()
    send(streetwise, {"has": has})
    assert ([x["name"] for x in roster["results"]], hearing(streetwise)) == (["Mateo"], ["otto"])


def test_free_text_counts_where_its_field_is_named(streetwise):
    assert send(streetwise, {"has": "club kid"}).status_code == 400
    assert send(streetwise, {"has": "Sire: club kid"}).status_code == 409
    send(streetwise, {"has": "Concept: club kid"})
    assert hearing(streetwise) == ["pia"]


def test_a_named_field_is_matched_by_whole_words(court):
    for character, sire in ((court.isolde, "Tamara"), (court.mateo, "Mara, the elder")):
        edit_character(court.storyteller, character, {"details": {"Sire": sire}})
    send(court, {"has": "Sire: Mara"})
    assert hearing(court) == ["otto"]


def test_a_misspelt_trait_is_named_with_the_likely_one(streetwise):
    reason = "No trait is called “Stretwise”. Did you mean Streetwise?"
    browser = signed_in(streetwise.storyteller)
    asked = {"rule": "has", "has": "Stretwise 3"}
    assert reason in str(send(streetwise, {"has": "Stretwise 3"}, hold=True).json())
    assert reason in browser.get(streetwise.url("audience"), asked).text
    assert reason in browser.get(streetwise.url("roster"), asked).text


def test_one_rumour_goes_to_a_trait_and_a_group(streetwise):
    owls = streetwise.group("Owls", streetwise.jenny, streetwise.mateo)
    browser = signed_in(streetwise.storyteller)
    sent = {"text": "Hear ye", "rule": ["has", "groups"], "has": "Streetwise", "groups": owls.pk}
    sent["has_dots"] = 3
    page = browser.post(streetwise.url("write-notice"), sent, follow=True).text
    assert "The members of Owls + Whoever has Streetwise 3" in page
    assert hearing(streetwise) == ["otto", "hana"]
    assert streetwise.chronicle.notices.get().deliveries.count() == 2


@pytest.mark.parametrize("rule", [[], ["has", "groups"], ["everyone", "has"]])
def test_the_page_sends_nothing_while_its_audience_is_unclear(streetwise, rule):
    sent = {"text": "Hear ye", "rule": rule, "has": "Streetwise 3"}
    reply = signed_in(streetwise.storyteller).post(streetwise.url("write-notice"), sent)
    assert (reply.status_code, streetwise.chronicle.notices.count()) == (400, 0)


def test_the_api_refuses_a_notice_that_reaches_nobody(court):
    reply = send(court, {"groups": [court.group("Owls")]})
    assert (reply.status_code, court.chronicle.notices.count()) == (409, 0)


def test_a_notice_is_sent_though_the_tap_outran_its_list_of_recipients(court):
    browser = signed_in(court.storyteller)
    seen = hidden_fields(browser.get(court.url("write-notice")).text, "shown", "drawn")
    browser.post(court.url("write-notice"), seen | {"text": "Hear ye", "rule": "everyone"})
    assert len(hearing(court)) == 3


def test_a_notice_is_not_sent_if_its_listed_recipients_have_changed(court):
    owls = court.group("Owls", court.mateo)
    browser = signed_in(court.storyteller)
    chosen = {"rule": "groups", "groups": owls.pk}
    seen = hidden_fields(browser.get(court.url("audience"), chosen).text, "shown", "drawn")
    change_group(court.storyteller, owls, members=[court.mateo.pk, court.isolde.pk])
    reply = browser.post(court.url("write-notice"), seen | chosen | {"text": "Hear ye"})
    assert "Now: Isolde" in reply.text
    assert hearing(court) == []
