"""Search by related names, and in every kind of record."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.services.sheets import edit_character
from conflicts.services.effects import add_effect
from conflicts.services.items import create_item
from disciplines.services import actions, casework
from story.services import plots
from story.services.boons import move_boon, record_boon
from story.services.events import note_for_door
from story.services.memories import alter_memory
from story.services.notices import write_notice
from tests.cast import Api, signed_in
from tests.disciplines.downtime import open_period, scheme
from tests.story.test_memory import found


def kinds(member, q):
    return sorted(kind for kind, _excerpt in found(member, q))


def aimed(court, target):
    draft = actions.save_action(court.storyteller, court.isolde, "I watch the house", target=target)
    return actions.submit_action(court.storyteller, draft)


def test_a_name_finds_all_that_concerns_her_and_follows_a_rename(court):
    staff = court.storyteller
    mateo = court.mateo
    open_period(court)
    scheme(mateo), aimed(court, mateo), court.group("Owls", mateo)
    plots.create_plot(staff, name="Tunnels", characters=[mateo.pk])
    record_boon(staff, court.jenny, mateo, "minor")
    create_item(staff, mateo, name="Key")
    note_for_door(staff, mateo, "A letter")
    alter_memory(staff, mateo, believes="A quiet night")
    write_notice(staff, {"characters": [mateo.pk]}, text="Come alone")
    expected = [
        "action",
        "action",
        "boon",
        "character",
        "door-note",
        "group",
        "item",
        "memory",
        "notice",
        "plot",
    ]
    assert kinds(staff, "mateo") == expected
    edit_character(staff, mateo, {"name": "Ann Voss"})
    assert (kinds(staff, "ann voss"), kinds(staff, "mateo")) == (expected, [])
    assert kinds(staff, "voss tunn") == ["plot"]


def test_a_player_finds_her_action_by_its_target_unless_that_is_a_secret(court):
    open_period(court)
    aimed(court, court.prince), aimed(court, court.hidden)
    court.group("Owls", court.hidden)
    assert kinds(court.player, "aurelian") == ["action", "character"]
    assert kinds(court.other, "aurelian") == ["character"]
    assert kinds(court.player, "listener") == []


def test_boons_items_door_notes_and_memories_are_found_by_those_who_may_read_them(court):
    staff = court.storyteller
    isolde = court.isolde
    boon = record_boon(staff, court.prince, isolde, "minor", "For the zither", secret=True)
    move_boon(staff, boon, "call", note="At midwinter")
    create_item(staff, isolde, name="Zither", staff_text="Cursed")
    note_for_door(staff, isolde, "Hand over the zither")
    alter_memory(staff, isolde, believes="I sold a zither", truth="Stolen")
    assert kinds(staff, "zither") == ["boon", "door-note", "item", "memory"]
    assert kinds(court.player, "zither") == ["boon", "item", "memory"]
    assert kinds(court.player, "midwinter") == ["boon"]
    assert kinds(court.other, "zither") + kinds(court.player, "cursed") == []
    assert (kinds(staff, "stolen"), kinds(court.player, "stolen")) == (["memory"], [])
    page = signed_in(staff).get(court.url("search"), {"q": "zither"}).text
    assert "Isolde owes Aurelian a minor boon" in page


def test_a_belief_is_found_as_the_answer_that_it_replaced(court):
    open_period(court)
    action = actions.answer_action(court.storyteller, scheme(court.isolde, "I follow"), "He feeds")
    alter_memory(court.storyteller, court.isolde, action.pk, "He prays")
    assert found(court.player, "prays") == [("action", "I follow · He prays")]
    assert found(court.player, "feeds") == []


def test_every_word_of_a_long_plot_is_found(court):
    plot = plots.create_plot(court.storyteller, name="Tunnels", text="Holt")
    plots.add_note(court.storyteller, plot, " ".join(f"word{n:06}" for n in range(25_000)))
    plots.add_note(court.storyteller, plot, "A postscript")
    for q in ("word000000", "word024999", "holt postscript"):
        assert kinds(court.admin, q) == ["plot"], q


def test_a_new_note_or_message_is_indexed_by_itself(court):
    staff = court.storyteller
    open_period(court)
    action = scheme(court.isolde, "An old plan")
    plot = plots.create_plot(staff, name="Tunnels")
    plots.add_note(staff, plot, "An old note"), casework.comment(staff, action, "An old message")
    with CaptureQueriesContext(connection) as queries:
        plots.add_note(staff, plot, "Fresh"), casework.comment(staff, action, "Fresh")
    written = [x for x in queries if 'INSERT INTO "story_searchtext"' in x["sql"]]
    read = [x for x in queries if x["sql"].startswith('SELECT "story_plotnote"')]
    assert (len(written), read, kinds(staff, "fresh old")) == (2, [], ["action", "plot"])


@pytest.mark.parametrize("q", ["épée", "EPEE"])
def test_every_list_finds_a_name_whatever_its_accents(court, q):
    staff = court.storyteller
    browser = signed_in(court.admin)
    create_item(staff, name="Épée"), create_item(staff, name="Cudgel")
    add_effect(staff, court.isolde, name="Épée dance")
    court.vampire("Odile", "toreador", court.join("Épéeiste"))
    court.vampire("Perrin", "toreador", court.join("per", preferred_name="Épée"))
    for name, text in (("items", "#1"), ("effects", "Épée dance"), ("people", "Épéeiste")):
        page = browser.get(court.url(name), {"q": q}).text
        assert (text in page, "Cudgel" in page) == (True, False), name
    for route, names in (("effects", ["Épée dance"]), ("characters", ["Odile", "Perrin"])):
        assert [x["name"] for x in Api(staff).get(f"{route}/?q={q}").json()["results"]] == names


def test_a_word_in_many_texts_is_found_in_all_of_them(court, monkeypatch):
    for n in range(4):
        write_notice(court.storyteller, {"everyone": True}, text=f"Fog {n}", truth="Smoke")
    usual = found(court.storyteller, "smoke fog")
    monkeypatch.setattr("story.queries.search.COMMON", 2)
    assert (len(usual), found(court.storyteller, "smoke fog")) == (4, usual)


def test_a_player_finds_the_same_boons_however_common_a_name_is(court, monkeypatch):
    staff = court.storyteller
    record_boon(staff, court.prince, court.isolde, "minor", "For the zither")
    record_boon(staff, court.prince, court.isolde, "major", "For the zither", secret=True)
    questions = ("zither", "aurelian zither", "zither aurelian", "zither lute")
    expected = [["boon"], ["boon"], ["boon"], []]
    assert [kinds(court.other, q) for q in questions] == expected
    monkeypatch.setattr("story.queries.search.FEW", 0)
    assert [kinds(court.other, q) for q in questions] == expected


def test_a_players_search_never_asks_the_index_of_everybodys_words(court):
    def asks_index(member):
        with CaptureQueriesContext(connection) as queries:
            found(member, "zither")
        return any("story_words" in x["sql"] or "tsquery" in x["sql"] for x in queries)

    assert asks_index(court.storyteller)
    assert not asks_index(court.other)
