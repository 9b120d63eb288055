"""Plots, what a character knows, and search."""

from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from characters.services.sheets import edit_character
from conflicts.services.effects import add_effect
from disciplines.services import actions, casework
from story.models import SearchEntry
from story.queries.plots import untouched
from story.services import indexing, plots
from story.services.boons import record_boon
from story.services.memories import alter_memory
from story.services.notices import release_held, remove_notice, write_notice
from tests.cast import Api, signed_in
from tests.disciplines.downtime import open_period, scheme
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty, export


def knows(member, who):
    return Api(member).get(f"characters/{who.pk}/knowledge/").json()["results"]


def found(member, q):
    return [(x["kind"], x["excerpt"]) for x in Api(member).get(f"search/?q={q}").json()["results"]]


def test_staff_are_shown_the_players_whom_nothing_has_touched_lately(court):
    def left_out():
        return [x.name for x in untouched(court.storyteller)]

    assert left_out() == []  # on the club's first day
    court.chronicle.characters.update(created_at=timezone.now() - timedelta(46))
    court.vampire("Newcomer", "brujah", court.join("ivo"))
    open_period(court)
    action = scheme(court.isolde)
    staff = court.storyteller
    plot = plots.create_plot(staff, name="Tunnels", state="idea", groups=[court.office.pk])
    actions.answer_action(staff, action, "Not yet", hold=True)
    assert left_out() == ["Isolde", "Jenny", "Mateo"]
    plots.change_plot(staff, plot, state="running"), release_held(staff)
    assert left_out() == ["Mateo"]
    with time_machine.travel(timezone.now() + timedelta(46)):
        assert left_out() == ["Isolde", "Jenny", "Mateo", "Newcomer"]
        plots.link_to_plot(staff, plot, "actions", action.pk)
        assert left_out() == ["Mateo", "Newcomer"]


def test_a_plot_links_only_this_chronicles_records(court, requiem):
    api = Api(court.storyteller)
    stranger = requiem.vampire("Odile", "mekhet")
    assert api.post("plots/", name="Tunnels", characters=[stranger]).status_code == 404
    plot = api.post(
        "plots/", name="Tunnels", characters=[court.isolde], groups=[court.office]
    ).json()
    changed = api.patch(f"plots/{plot['id']}/", groups=[]).json()
    assert (changed["characters"], changed["groups"]) == ([str(court.isolde.pk)], [])


@pytest.fixture
def lived(court):
    staff = court.storyteller
    isolde = court.isolde
    open_period(court)
    write_notice(staff, {"characters": [isolde.pk]}, text="Holt is rich", truth="He is ruined")
    answered = actions.answer_action(staff, scheme(isolde, "I follow him"), "He goes home")
    casework.comment(staff, answered, "He saw her", staff_only=True)
    actions.answer_action(staff, scheme(isolde), "Held back", hold=True)
    add_effect(staff, isolde, user=court.hidden, name="Awe", revealed=True)
    add_effect(staff, isolde, user=court.mateo, name="Unfelt")
    record_boon(staff, court.hidden, isolde, "minor")
    add_effect(staff, isolde, user=court.mateo, power="cloud-memory")
    return court


def test_the_player_reads_what_the_character_believes_and_staff_what_is_true(lived):
    hers = knows(lived.player, lived.isolde)
    theirs = knows(lived.storyteller, lived.isolde)
    assert [(x["kind"], x["believes"]) for x in hers] == [
        ("boon", "A minor boon from Isolde to somebody: owed."),
        ("power", "Somebody used Awe on Isolde."),
        ("answer", "He goes home"),
        ("rumour", "Holt is rich"),
    ]
    assert {key for x in hers for key in x} == {"kind", "at", "believes", "asked"}
    assert [(x["truth"], x["altered_by"]) for x in theirs] == [
        ("Mateo used Cloud Memory on Isolde.", "Mateo"),
        ("A minor boon from Isolde to The Listener: owed.", ""),
        ("The Listener used Awe on Isolde.", ""),
        ("He saw her", ""),
        ("He is ruined", ""),
    ]


def test_a_memory_is_rewritten_wiped_planted_and_restored(lived):
    api = Api(lived.storyteller)
    path = f"characters/{lived.isolde.pk}/"
    before = knows(lived.player, lived.isolde)
    clouded, _boon, _power, answer, rumour = (x["id"] for x in knows(lived.admin, lived.isolde))
    changed = api.post(
        f"{path}alter-memory/", about=answer, believes="He prays", altered_by=lived.mateo
    )
    assert (changed.json()["original"], changed.json()["altered_by"]) == ("He goes home", "Mateo")
    api.post(f"{path}alter-memory/", about=rumour)
    api.post(f"{path}alter-memory/", about=clouded, believes="I dozed")
    planted = api.post(f"{path}alter-memory/", believes="I was at Mass", day="2001-01-01").json()[
        "id"
    ]
    assert knows(lived.player, lived.isolde)[1:4] == [
        *before[:2],
        before[2] | {"believes": "He prays"},
    ]
    assert [(x["kind"], x["believes"]) for x in knows(lived.player, lived.isolde)[::4]] == [
        ("memory", "I dozed"),
        ("memory", "I was at Mass"),
    ]
    assert (Api(lived.player).get("notices/").json()["results"], found(lived.player, "rich")) == (
        [],
        [],
    )
    assert api.post(f"characters/{lived.mateo.pk}/alter-memory/", about=answer).status_code == 404
    for about in (answer, rumour, clouded, planted):
        api.post(f"{path}restore-memory/", about=about)
    assert knows(lived.player, lived.isolde) == before


def test_search_ignores_case_and_accents_and_takes_no_syntax(court):
    text = "Łucja meets RENÉE at the café-bar, 100% sure"
    write_notice(court.storyteller, {"everyone": True}, text=text)
    for member in (court.player, court.storyteller):
        for q in ("lucja", "Renee CAFÉ", "ren", '"bar" sure*', "café_bar"):
            assert found(member, q) == [("notice", text)], q
        for q in ("", "%25", "ucja", "renee OR nobody", "':* | x", "NEAR(a b)", "x" * 900):
            assert found(member, q) == [], q
    assert found(court.player, "isol") == [("character", "")]
    assert (found(court.player, "listener"), len(found(court.admin, "listener"))) == ([], 1)


def test_staff_text_matches_for_staff_alone(lived):
    staff = lived.storyteller
    plots.add_note(staff, plots.create_plot(staff, name="Tunnels"), "Dug by night")
    edit_character(staff, lived.isolde, {"storyteller_notes": "Doomed", "notes": "Hopeful"})
    kinds = {"ruined": "notice", "saw": "action", "held": "action", "dug": "plot", "doomed": "note"}
    for q, kind in kinds.items():
        assert ([x for x, _excerpt in found(staff, q)], found(lived.player, q)) == ([kind], [])
    assert found(lived.player, "follow") == [("action", "I follow him · He goes home")]
    assert (found(lived.player, "hopeful"), found(lived.other, "hopeful")) == (
        [("note", "Hopeful")],
        [],
    )
    release_held(staff)
    assert [kind for kind, _excerpt in found(lived.player, "held")] == ["action"]


def test_the_search_page_leaves_out_the_marks_of_bold_text(court):
    plots.create_plot(court.storyteller, name="Cellars", text="**Holt** digs <b> **tunnels**")
    page = signed_in(court.storyteller).get(court.url("search"), {"q": "digs"}).text
    assert "Holt <mark>digs</mark> &lt;b&gt; tunnels" in page


def test_search_follows_edits_and_removals_and_keeps_to_its_chronicle(court, requiem):
    plot = plots.create_plot(court.storyteller, name="Tunnels", text="Holt")
    note = plots.add_note(court.storyteller, plot, "Dug")
    plots.change_plot(court.storyteller, plot, text="Marsh")
    assert [len(found(court.admin, q)) for q in ("holt", "marsh", "dug")] == [0, 1, 1]
    assert found(requiem.admin, "marsh") == []
    plots.remove_note(court.storyteller, note)
    assert found(court.admin, "dug") == []
    plots.add_note(court.storyteller, plot, "Dug"), plots.remove_plot(court.storyteller, plot)
    assert found(court.admin, "marsh") == []


def test_the_index_is_made_again_after_an_upgrade_and_from_an_export(lived):
    before = found(lived.admin, "he")
    elsewhere = empty()
    bring(elsewhere, export(lived.admin))
    assert sorted(found(elsewhere, "he")) == sorted(before) != []
    SearchEntry.objects.all().delete()
    assert found(lived.admin, "he") == [("character", "")]  # by her name, which needs no index
    connection.check_constraints()  # as a commit would: PostgreSQL alters no table before that
    indexing.install()
    assert sorted(found(lived.admin, "he")) == sorted(before)


def test_a_forgotten_answer_leaves_her_home_and_her_search(court):
    def shown():
        home = signed_in(court.player).get(court.url("home")).text
        return "under the docks" in home, bool(found(court.player, "docks"))

    open_period(court)
    action = actions.answer_action(
        court.storyteller, scheme(court.isolde), "Holt is under the docks"
    )
    assert shown() == (True, True)
    alter_memory(court.storyteller, court.isolde, action.pk)
    assert shown() == (False, False)


def test_what_she_believes_outlasts_the_notice_that_it_replaced(court):
    notice = write_notice(court.storyteller, {"everyone": True}, text="Holt lives")
    alter_memory(court.storyteller, court.isolde, notice.pk, "Holt is dead")
    alter_memory(court.storyteller, court.mateo, notice.pk)
    remove_notice(court.storyteller, notice)
    assert [x["believes"] for x in knows(court.player, court.isolde)] == ["Holt is dead"]
    assert knows(court.storyteller, court.mateo) == []


def test_a_rebuilt_index_still_puts_the_newest_first(court):
    plots.create_plot(court.storyteller, name="Holt's tunnels")
    write_notice(court.storyteller, {"everyone": True}, text="Holt lives")
    indexing.rebuild(court.chronicle.pk)
    assert [kind for kind, _excerpt in found(court.storyteller, "holt")] == ["notice", "plot"]
