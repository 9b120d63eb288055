"""Groups, boons and status, out of the files that clubs bring."""

import json

from characters.models import Character
from exchange.services.books import withdraw
from story.models import Boon, Group
from story.services.groups import change_group, create_group
from story.services.standing import set_standing
from tests.cast import Api
from tests.exchange.bring import bring, send

ROSTER = (
    "Name,Player,Clan,Auspex,Sect,Coterie\n"
    "Ann,pia,Toreador,1,Anarchs,The Choir\nBob,,Brujah,0,Anarch,the choir"
)
GRAPEVINE = """<grapevine version="3">
<vampire name="Ann" title="Harpy" sect="Camarilla" player="pia">
  <traitlist name="Status"><trait name="Acknowledged"/><trait name="Feared" val="2"/></traitlist>
  <boon type="Major" partner="Bob" owed="yes" date="24/07/2018"><description>The fire [ST]she set it[/ST]</description></boon>
  <boon type="Minor" partner="Bob" owed="no" date="1/2/2019"/>
  <boon type="Blood" partner="Bob" owed="no"/>
  <boon type="Life" partner="Caine" owed="no"/>
</vampire>
<vampire name="Bob" player="otto">
  <traitlist name="Status"><trait name="Exalted" val="9"/></traitlist>
  <boon type="Major" partner="ann" owed="no" date="24/07/2018"><description>The fire [ST]she set it[/ST]</description></boon>
</vampire></grapevine>"""  # noqa: E501


def groups():
    return {(x.kind, x.name): x.memberships.count() for x in Group.objects.all()}


def test_sect_and_coterie_columns_become_groups(cast):
    assert send(cast.storyteller, ROSTER, dry_run=True).status_code == 200
    assert groups() == {}
    warnings = bring(cast.storyteller, ROSTER)["warnings"]
    assert groups() == {("sect", "Anarch"): 2, ("coterie", "The Choir"): 2}
    assert any("players see" in x and "The Choir" in x for x in warnings)
    change_group(cast.storyteller, Group.objects.get(kind="sect"), members=[])
    bring(cast.storyteller, ROSTER)
    assert groups() == {("sect", "Anarch"): 0, ("coterie", "The Choir"): 2}


def test_a_covenant_column_joins_a_secret_group_of_that_name(requiem):
    create_group(requiem.storyteller, name="invictus", secret=True)
    outcome = bring(requiem.storyteller, "Name,Auspex,Covenant\nAnn,1,Invictus")
    assert "Invictus: A secret group, whose members will be shown to: Ann." in outcome["warnings"]
    assert groups() == {("other", "invictus"): 1}


def test_a_players_own_file_makes_no_group_boon_or_status(cast):
    alone = GRAPEVINE[: GRAPEVINE.index('<vampire name="Bob"')] + "</grapevine>"
    cast.vampire("Bob", "brujah", cast.player)
    (ann,) = bring(cast.player, alone)["characters"]
    assert (groups(), Boon.objects.count(), ann["court_status"]) == ({}, 0, 0)
    assert ("Caine" in ann["notes"], "she set it" in ann["notes"]) == (True, False)
    coterie = json.dumps({"name": "Mine", "type": "group", "system": {}})
    assert send(cast.player, coterie).status_code == 403


def test_a_foundry_coterie_becomes_a_group(cast):
    cast.vampire("Ann", "toreador")
    file = {"name": "The Choir", "type": "group", "system": {"members": ["Actor.x1", "ann"]}}
    warnings = bring(cast.storyteller, json.dumps(file))["warnings"]
    assert groups() == {("coterie", "The Choir"): 1}
    assert "by an id, or by a name that is not here: 1" in warnings[0]


def test_grapevines_boons_and_status_come_in_once(cast):
    ann, bob = bring(cast.storyteller, GRAPEVINE)["characters"]
    assert (ann["court_status"], ann["titles"], bob["court_status"]) == (3, ["Harpy"], 5)
    assert all(x in ann["storyteller_notes"] for x in ("Blood", "Caine", "she set it"))
    set_standing(cast.storyteller, Character(pk=bob["id"]), 1)
    assert bring(cast.storyteller, GRAPEVINE)["characters"][1]["court_status"] == 1
    found = Api(cast.join("ivo")).get("boons/").json()["results"]
    assert [(x["level"], x["debtor"], x["reason"], x["at"][:10], x["status"]) for x in found] == [
        ("minor", bob["id"], "", "2019-02-01", "owed"),
        ("major", ann["id"], "The fire", "2018-07-24", "owed"),
    ]


def test_boons_come_in_for_characters_who_are_here_already(cast):
    cast.vampire("Ann", "toreador"), cast.vampire("Bob", "brujah")
    assert bring(cast.storyteller, GRAPEVINE)["new_characters"] == 0
    assert (Boon.objects.count(), groups()) == (2, {("sect", "Camarilla"): 1})


def test_withdrawing_an_import_voids_its_boons_so_that_another_does_not_double_them(cast):
    ann, _bob = bring(cast.storyteller, GRAPEVINE)["characters"]
    withdraw(cast.storyteller, [ann["id"]])
    assert Boon.objects.open().count() == 0
    bring(cast.storyteller, GRAPEVINE)
    assert Boon.objects.open().count() == 2
