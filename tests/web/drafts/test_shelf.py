"""Ready-made characters: the shelf, the code at the door, and rebuilding one."""

import pytest
from django.test import Client
from django.urls import reverse

from characters.models import Character, Status
from chronicles.core.errors import Conflict
from chronicles.models import Member
from chronicles.services.chronicles import change_chronicle
from conflicts.services.conditions import add_condition
from conflicts.services.status import set_status
from disciplines.queries.shelf import shelf, shelf_item
from disciplines.services import drafts
from disciplines.services import shelf as services
from rulebook.learning import creation
from tests.cast import Api, Cast, as_posted, race, signed_in, xp_of
from tests.disciplines.downtime import amend


def findings(cast):
    return Api(cast.admin).get("audit/").json()["findings"]


def slugs(member):
    return {x["slug"] for x in Api(member).get("ready-made/").json()["results"]}


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_there_is_a_legal_one_for_each_clan_and_none_is_a_character(db, ruleset):
    cast = Cast(ruleset)
    rules = cast.rules
    items = shelf(cast.player)
    assert {x.row.clan for x in items} == set(rules.clans)
    for item in items:
        assert list(creation.check_counts(rules, item.sheet)) == []
        assert creation.check_lists(rules, item.sheet, item.sheet) == []
        assert creation.flags(rules, item.sheet, item.sheet, item.story) == []
    services.add_ready_made(cast.storyteller, "gangrel", "A zookeeper")
    assert not Character.objects.exists()


def test_the_code_leads_a_stranger_to_a_character_in_play(cast):
    code = services.open_walk_in_code(cast.storyteller)
    assert (services.open_walk_in_code(cast.admin), code.uses_left) == (code, 100)
    client = Client()
    account = {"username": "wren", "password": "a long walk in the rain"}
    assert client.post(reverse("join", args=[code.code]), account).url == cast.url("shelf")
    client.post(cast.url("ready-made", "brujah"), {"name": "Wren"})
    made = Member.objects.get(user__username="wren").characters.get()
    assert (made.status, made.listed, made.clan) == (Status.ACTIVE, True, "brujah")
    assert xp_of(made) == (20, 0, 0, 20)
    assert findings(cast) == []


def test_a_door_helper_shows_the_code_but_does_not_make_it(cast):
    helper = cast.join("dora", door=True)
    assert signed_in(helper).post(cast.url("walk-in-code")).status_code == 403
    code = services.open_walk_in_code(cast.storyteller).code
    assert code in signed_in(helper).get(cast.url("walk-in-code")).text


def test_a_member_takes_one_only_while_she_has_none_and_only_once(cast):
    cast.vampire("Mateo", "lasombra", cast.other)
    assert Api(cast.other).post("ready-made/brujah/take/", name="Bo").status_code == 409
    made = services.take_ready_made(cast.player, "brujah", "Wren")
    set_status(cast.player, made, Status.RETIRED)
    with pytest.raises(Conflict, match="You have had"):
        services.take_ready_made(cast.player, "gangrel", "Wren Again")


def test_she_cannot_take_the_name_of_a_known_character_and_learns_of_no_hidden_one(cast):
    cast.vampire("Mateo", "lasombra", cast.other)
    cast.vampire("Hidden", "lasombra")
    assert "name" in Api(cast.player).post("ready-made/brujah/take/", name="matéo").json()
    assert Api(cast.player).post("ready-made/brujah/take/", name="Hidden").status_code == 201


@pytest.mark.django_db(transaction=True)
def test_two_who_take_the_same_one_at_once_each_get_their_own_and_a_double_tap_gets_one():
    cast = Cast()
    players = [Member.objects.get(pk=x.pk) for x in (cast.player, cast.player, cast.other)]
    race(
        *(
            lambda x=x, n=n: services.take_ready_made(x, "brujah", n)
            for x, n in zip(players, "ABC", strict=True)
        )
    )
    assert (cast.player.characters.count(), cast.other.characters.count()) == (1, 1)


def test_the_shelf_follows_the_house_rules_and_the_catalogue(requiem):
    assert "merit:resources" in shelf_item(requiem.player, "ventrue").sheet.traits
    amend(requiem, "traits", "merit:resources", availability="banned")
    amend(requiem, "clans", "daeva", availability="restricted")
    change_chronicle(requiem.admin, house_rules={"starting_xp": 7})
    assert slugs(requiem.player) == {"gangrel", "mekhet", "nosferatu", "ventrue"}
    made = services.take_ready_made(requiem.player, "ventrue", "Wren")
    assert "merit:resources" not in made.traits
    assert xp_of(made)[0] == 7


def test_a_clan_with_no_generation_left_is_not_offered(cast):
    change_chronicle(cast.admin, house_rules={"highest_generation": 13})
    assert Api(cast.player).get("ready-made/thin-blooded/").status_code == 404
    assert "no generation" in Api(cast.storyteller).get("ready-made/thin-blooded/").text


def test_a_club_can_switch_them_off(requiem):
    change_chronicle(requiem.admin, house_rules={"ready_made": False})
    assert slugs(requiem.player) == set()
    assert Api(requiem.player).post("ready-made/daeva/take/", name="Wren").status_code == 409
    assert "Pick a ready-made one" not in signed_in(requiem.player).get(requiem.url("home")).text


def test_staff_edit_one_and_it_stays_legal(cast):
    api = Api(cast.storyteller)
    assert api.patch("ready-made/brujah/", attributes={"wits": 5}).status_code == 400
    assert api.patch("ready-made/brujah/", powers=["no-such"]).status_code == 400
    swap = {"strength": 3, "charisma": 4}
    assert api.patch("ready-made/brujah/", attributes=swap, concept="A poet").status_code == 200
    made = services.take_ready_made(cast.player, "brujah", "Wren")
    assert (made.concept, made.traits["attribute:charisma"]) == ("A poet", 4)


def test_the_editor_keeps_what_it_shows_and_fills_in_what_is_taken_out(cast):
    client = signed_in(cast.storyteller)
    url = cast.url("edit-ready-made", "tremere")
    before = shelf_item(cast.storyteller, "tremere").sheet
    sent = as_posted(client.get(url).context["form"])
    assert client.post(url, sent | {"concept": "A librarian", "skill:occult": 0}).status_code == 302
    after = shelf_item(cast.storyteller, "tremere")
    assert (after.story["concept"], after.sheet) == ("A librarian", before)


def test_an_edited_one_that_the_rules_no_longer_allow_leaves_the_shelf(requiem):
    Api(requiem.storyteller).patch("ready-made/ventrue/", concept="A banker")
    Api(requiem.storyteller).patch("ready-made/gangrel/", concept="A florist")
    amend(requiem, "clans", "gangrel", availability="restricted")
    assert "gangrel" not in slugs(requiem.player)
    amend(requiem, "traits", "merit:resources", availability="banned")
    assert "ventrue" not in slugs(requiem.player)
    assert "Resources is banned" in signed_in(requiem.storyteller).get(requiem.url("shelf")).text


def test_one_that_changed_or_went_while_she_chose_a_name_is_not_taken(requiem):
    api = Api(requiem.player)
    shown = api.get("ready-made/daeva/").json()["shown"]
    Api(requiem.storyteller).patch("ready-made/daeva/", covenant="invictus")
    assert api.post("ready-made/daeva/take/", name="Wren", shown=shown).status_code == 409
    services.set_on_shelf(requiem.storyteller, "daeva", on_shelf=False)
    url = requiem.url("ready-made", "daeva")
    assert "Choose another" in signed_in(requiem.player).post(url, {"name": "W"}, follow=True).text
    assert not Character.objects.exists()


def test_she_rebuilds_her_once_and_may_start_over_until_then(cast):
    made = services.take_ready_made(cast.player, "ventrue", "Wren")
    api = Api(cast.player)
    api.post(f"drafts/{api.post(f'characters/{made.pk}/rebuild/').json()['id']}/discard/")
    id = api.post(f"characters/{made.pk}/rebuild/").json()["id"]
    api.patch(f"characters/{id}/", sect="anarch")
    drafts.approve_draft(cast.storyteller, drafts.submit_draft(cast.player, Character(pk=id)))
    made.refresh_from_db()
    assert made.sheet.choice("sect") == "anarch"
    assert api.post(f"characters/{made.pk}/rebuild/").status_code == 403
    assert findings(cast) == []


def test_a_successor_from_the_shelf_gets_her_share_and_the_audit_stays_clean(cast):
    change_chronicle(cast.admin, house_rules={"carry_over": 0.5})
    dead = cast.vampire("Isolde", "ventrue", cast.player, xp=40)
    set_status(cast.storyteller, dead, Status.DEAD)
    assert xp_of(services.take_ready_made(cast.player, "ventrue", "Wren"))[0] == 40
    assert findings(cast) == []


def test_a_death_that_its_player_could_take_back_gives_her_no_second_character(cast):
    isolde = cast.vampire("Isolde", "ventrue", cast.player)
    add_condition(cast.player, isolde, "dead")
    with pytest.raises(Conflict, match="confirm"):
        services.take_ready_made(cast.player, "brujah", "Spare")
    set_status(cast.storyteller, isolde, Status.DEAD)
    assert services.take_ready_made(cast.player, "brujah", "Spare").is_active
