"""What a file holds for storytellers reaches no player."""

import json

import pytest

from tests.cast import Api, signed_in
from tests.exchange.bring import bring, ledger, only
from tests.printing.test_paper import printed, words

GRAPEVINE = """<grapevine stcommentstart="((" stcommentend="))">
<vampire name="Ann {0}" player="pia {0}" clan="Ventrue {0}" generation="10 {0}" sire="Mara {0}">
  <experience><entry date="2020-01-23" change="4" type="0" reason="January {0}"/>
    <entry date="2020-01-24" type="6" reason="Away {0}"/></experience>
  <traitlist name="Backgrounds"><trait name="Allies {0}" val="2" note="dockers {0}"/></traitlist>
  <traitlist name="Flaws"><trait name="{0}" val="3" note="hush too"/></traitlist>
  <traitlist name="{0}"><trait name="Hush as well"/></traitlist>
  <traitlist name="Social {0}"><trait name="Witty" note="{0}"/></traitlist>
  <traitlist name="Disciplines"><trait name="Dominate: Compel {0}"/><trait name="{0}"/></traitlist>
  <biography>Born. {0}</biography>
</vampire></grapevine>"""
HOOKS = "Name,Player,Auspex,Plot hooks\nAnn,pia,1,{}"


def read_by_player(cast):
    ann = cast.chronicle.characters.get()
    api = Api(cast.player)
    paths = [f"characters/{ann.pk}/{x}" for x in ("", "ledger/", "journal/", "export/")]
    paths += ["imports/", "exports/?file=roster.csv", "exports/?file=ledger.csv"]
    replies = [api.get(x) for x in paths] + [
        signed_in(cast.player).get(cast.url("sheet", ann.pk), follow=True)
    ]
    assert {x.status_code for x in replies} == {200}
    paper = printed(cast.player, "sheets", f"characters={ann.pk}")
    return " ".join([*(x.text for x in replies), words(*paper)]).lower()


@pytest.mark.parametrize(
    "secret",
    ["[ST]hush[/ST]", "[st]hush[/sT]", "[ST]hush", "[ST]a[ST]b[/ST]hush[/ST]", "((hush))"],
)
def test_grapevines_storyteller_text_goes_to_their_notes_and_nowhere_else(cast, secret):
    ann, _warnings = only(cast.admin, GRAPEVINE.format(secret))
    assert (ann["name"], ann["player"], ann["clan"], ann["generation"]) == (
        "Ann",
        "pia",
        "ventrue",
        10,
    )
    assert (ann["backgrounds"], ann["flaws"]) == ({"allies": 2}, {})
    assert (ann["disciplines"], ann["powers"]) == ({"dominate": 1}, ["compel"])
    assert ledger(cast.admin, ann) == [("2020-01-23", 4, "January")]
    kept = (
        f"Sire: Mara {secret}",
        f"Flaws · {secret}, 3, hush too",
        "Hush as well",
        f"Born. {secret}",
    )
    assert all(text in ann["storyteller_notes"] for text in kept)
    read = read_by_player(cast)
    assert ("dockers" in read, "hush" in read) == (True, False)


def test_so_it_does_when_the_player_brings_the_file(cast):
    only(cast.player, GRAPEVINE.format("[ST]hush[/ST]"))
    assert "hush" in cast.chronicle.characters.get().storyteller_notes
    assert "hush" not in read_by_player(cast)


def test_a_mark_that_was_never_opened_hides_what_comes_before_it(cast):
    file = '<grapevine><vampire name="Ann" player="pia" sire="hush[/ST] Mara"/></grapevine>'
    read, _warnings = only(cast.admin, file)
    assert (read["sire"], read["details"]) == ("Mara", {})


def test_an_unknown_column_is_for_staff_until_somebody_says_otherwise(cast):
    ann, warnings = only(cast.admin, HOOKS.format("hush"))
    assert ann["storyteller_notes"] == "Plot hooks: hush"
    assert "“Plot hooks” is not known here, so it goes in the storytellers’ notes" in warnings
    assert "hush" not in read_by_player(cast)
    _ann, warnings = only(cast.admin, HOOKS.format("hush"), columns='{"D": "text"}', replace=True)
    assert "which the player reads" in warnings
    assert "hush" in read_by_player(cast)


@pytest.mark.parametrize("text", ["hush", "hush " * 400 + "now"], ids=["short", "long"])
@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("text", "storyteller_notes"),
        ("text", "staff_text"),
        ("notes", "skip"),
        ("public_notes", "staff_text"),
    ],
)
def test_replacing_takes_a_column_off_the_players_sheet(cast, first, then, text):
    bring(cast.admin, HOOKS.format(text), columns=json.dumps({"D": first}))
    assert "hush" in read_by_player(cast)
    for _twice in range(2):
        ann, _warnings = only(
            cast.admin, HOOKS.format(text), columns=json.dumps({"D": then}), replace=True
        )
    assert "hush" not in read_by_player(cast)
    assert ann["storyteller_notes"].count(text) == (then != "skip")


def test_an_unknown_column_of_a_log_is_for_staff_too(cast):
    cast.vampire("Ann", "brujah", cast.player)
    for _twice in range(2):
        ann, _warnings = only(cast.admin, "Date,Name,XP,Reason,Aside\n2025-03-01,Ann,2,March,hush")
    assert ann["storyteller_notes"] == "2025-03-01 March · Aside: hush"
    assert "hush" not in read_by_player(cast)


def test_a_players_own_file_keeps_nothing_from_her(cast):
    assert only(cast.player, HOOKS.format("Mine"))[0]["details"] == {"Plot hooks": "Mine"}
