import pytest
from django.utils import timezone

from characters.services import games
from characters.services.sheets import edit_character
from conflicts.services import scenes
from conflicts.services.status import set_status
from story.services.groups import join_from_sheets
from story.services.standing import declare_true_clans
from tests.access.reading import text_of
from tests.access.test_pages_left_open import left_open
from tests.cast import Api, refusal_codes, signed_in, xp_of


def names(member, path):
    return [x["name"] for x in Api(member).get(path).json()["results"]]


def test_a_secret_group_exists_only_for_its_members_players_and_staff(court):
    cabal = court.group("The Cabal", court.isolde, secret=True)
    for member, known in ((court.player, True), (court.storyteller, True), (court.other, False)):
        assert ("The Cabal" in names(member, "groups/")) == known
        assert Api(member).get(f"groups/{cabal.pk}/").status_code == (200 if known else 404)
    assert "The Cabal" not in names(court.harpy, "groups/")
    Api(court.storyteller).patch(f"groups/{cabal.pk}/", members=[court.mateo])
    assert "The Cabal" not in names(court.player, "groups/")


def test_an_unlisted_member_is_neither_shown_nor_counted(court):
    cabal = court.group("The Cabal", court.isolde, court.hidden, secret=True)
    assert Api(court.player).get(f"groups/{cabal.pk}/").json()["members"] == [str(court.isolde.pk)]
    assert names(court.player, f"characters/?group={cabal.pk}") == ["Isolde"]
    assert names(court.storyteller, f"characters/?group={cabal.pk}") == ["Isolde", "The Listener"]
    assert "2 members" not in signed_in(court.player).get(court.url("groups")).text
    assert "2 members" in signed_in(court.storyteller).get(court.url("groups")).text


def test_only_an_office_keeps_the_court_and_members_are_this_chronicles(court, requiem):
    api = Api(court.storyteller)
    stranger = requiem.vampire("Odile", "mekhet")
    assert api.post("groups/", name="A", kind="sect", keeps_court=True).status_code == 400
    assert api.post("groups/", name="A", kind="sect", members=[stranger]).status_code == 404
    assert names(court.storyteller, "groups/") == ["Harpy"]


def test_an_award_goes_to_a_group_or_to_those_who_came(court):
    sect = court.group("Camarilla", court.isolde, court.mateo, court.prince)
    game = games.schedule_game(court.storyteller, "Court", timezone.localdate())
    for character in (court.mateo, court.jenny, court.hidden):
        games.check_in(court.storyteller, game, character)
    api = Api(court.storyteller)
    api.post("awards/", group=sect, amount=1, reason="Loyal")
    api.post("awards/", game=game, amount=2, reason="Came")
    api.post("awards/", game=game, group=sect, amount=4, reason="Both")
    everyone = (court.isolde, court.mateo, court.jenny, court.prince, court.hidden)
    assert [xp_of(x)[0] for x in everyone] == [1, 7, 2, 0, 0]
    rows = signed_in(court.storyteller).get(court.url("award"), {"game": game.pk}).context["rows"]
    assert [x.name for x, _balance, ticked in rows if ticked] == ["Jenny", "Mateo"]


def test_a_group_narrows_what_is_printed_and_the_whos_who_holds_no_secret(court):
    cabal = court.group("The Cabal", court.isolde, court.hidden, secret=True)
    api = Api(court.storyteller)
    badges = text_of(api.get(f"paper/?document=badges&group={cabal.pk}").content)
    assert ("Isolde" in badges, "Mateo" in badges) == (True, False)
    api.patch(f"characters/{court.isolde.pk}/", titles=["The Just"])
    printed = text_of(api.get("paper/?document=court").content)
    assert all(x in printed for x in ("Isolde", "THE JUST", "Aurelian", "HARPY"))
    assert not any(x in printed for x in ("Cabal", "Listener", "Ventrue"))


def test_sheets_fill_the_groups_once(court):
    edit_character(court.storyteller, court.isolde, {"sect:camarilla": 1}, reason="Joined")
    edit_character(
        court.storyteller, court.mateo, {"details": {"Sect": "camarilla", "Coterie": "Owls"}}
    )
    edit_character(court.storyteller, court.jenny, {"sect:independent": 1}, reason="Left")
    assert [join_from_sheets(court.storyteller) for _ in range(2)] == [3, 0]
    found = Api(court.player).get("groups/").json()["results"]
    assert {(x["kind"], x["name"], len(x["members"])) for x in found[1:]} == {
        ("sect", "Camarilla", 2),
        ("coterie", "Owls", 1),
    }


def test_the_court_shows_the_clan_that_is_declared_and_never_the_sheets(court):
    def headings():
        page = signed_in(court.other).get(court.url("court"), {"by": "clan"})
        return {heading: [x.name for x in cast] for heading, cast in page.context["sections"]}

    assert list(headings()) == ["No clan declared"]
    path = f"characters/{court.isolde.pk}/"
    assert Api(court.player).patch(path, declared_clan="brujah").status_code == 200
    assert Api(court.harpy).patch(path, declared_clan="caitiff").status_code == 403
    assert declare_true_clans(court.storyteller) == 3
    assert headings() == {
        "Brujah": ["Isolde"],
        "Gangrel": ["Mateo"],
        "Nosferatu": ["Jenny"],
        "Ventrue": ["Aurelian"],
    }


def test_the_harpy_sets_status_and_titles_and_sees_no_sheet(court):
    path = f"characters/{court.isolde.pk}/"
    reply = Api(court.harpy).patch(path, court_status=3, titles=["The Just"], reason="Service")
    assert reply.json() == {
        "id": str(court.isolde.pk),
        "name": "Isolde",
        "public_notes": "",
        "court_status": 3,
        "titles": ["The Just"],
    }
    assert Api(court.other).get(path).json() == reply.json()
    (ruling,) = Api(court.other).get(f"{path}standing/").json()["results"]
    assert (ruling["reason"], ruling["by"]) == ("Service", "the Harpy")
    assert Api(court.harpy).patch(path, court_status=4, potency=5).status_code == 403
    assert Api(court.harpy).patch(path, court_status=6).status_code == 400
    assert Api(court.player).patch(path, court_status=5).status_code == 403
    assert Api(court.player).patch(path, court_status=3, notes="As read").status_code == 200


def test_nobody_rules_on_her_own_status(court):
    own = court.vampire("Ottilie", "toreador", court.storyteller)
    for member, character in ((court.harpy, court.jenny), (court.storyteller, own)):
        reply = Api(member).patch(f"characters/{character.pk}/", court_status=5)
        assert refusal_codes(reply) == {"own-character"}
    overruled = {"court_status": 5, "override": "Alone tonight"}
    assert Api(court.harpy).patch(f"characters/{court.jenny.pk}/", **overruled).status_code == 422
    assert Api(court.storyteller).patch(f"characters/{own.pk}/", **overruled).status_code == 200
    assert "Alone tonight" in court.chronicle.log.first().text


@pytest.mark.parametrize("status", ["dead", "retired"])
def test_the_office_ends_with_its_holder(court, status):
    set_status(court.storyteller, court.jenny, status)
    reply = Api(court.harpy).patch(f"characters/{court.isolde.pk}/", court_status=1)
    assert reply.status_code == 403


def test_status_is_not_set_from_a_page_left_open(court):
    tap = left_open(court.harpy, court.url("courtier", court.isolde.pk), court_status=1)
    Api(court.storyteller).patch(f"characters/{court.isolde.pk}/", court_status=4)
    assert "Now: Status 4" in tap()
    court.isolde.refresh_from_db()
    assert court.isolde.court_status == 4


@pytest.mark.parametrize("name", ["harpy", "Black Hand"])
def test_what_a_sheet_says_opens_no_office_and_no_secret_group(court, name):
    secret = court.group("Black Hand", court.mateo, secret=True)
    edit_character(court.storyteller, court.isolde, {"details": {"Coterie": name}})
    join_from_sheets(court.storyteller)
    assert (court.office.memberships.count(), secret.memberships.count()) == (1, 1)


def test_a_mortal_made_for_a_scene_is_not_at_court_until_somebody_plays_her(court):
    def shown():
        pages = [player.get(court.url("court"), {"by": by}).text for by in ("office", "clan")]
        pages.append(text_of(Api(court.player).get("paper/?document=court").content))
        assert all("Aurelian" in page for page in pages)
        return ["Bouncer" in page for page in pages]

    player = signed_in(court.player)
    scene = scenes.start_scene(court.storyteller, "The alley")
    scenes.bring_into_scene(court.storyteller, scene, [court.prince])
    mortal = scenes.add_mortal(court.storyteller, scene, "Bouncer")
    assert shown() == [False] * 3
    edit_character(court.storyteller, mortal, {"player": court.other})
    assert shown() == [True] * 3
