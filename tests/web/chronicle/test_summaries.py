"""The one-line summaries of entries, and the page of the game's words."""

import re
from dataclasses import replace
from uuid import uuid4

import pytest
from django.conf import settings

from chronicles.models import Chronicle
from chronicles.models import chronicle as chronicle_module
from rulebook.rulesets.rules import RULESETS, load
from tests.cast import Api, Cast, as_posted, signed_in
from tests.disciplines.downtime import open_period
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty, export
from tests.web.chronicle.test_catalogue import submit

LOTN = load("lotn")
ENTRIES = [
    "clans/brujah/",
    "disciplines/auspex/",
    "powers/compel/",
    "traits/merit:medium/",
    "condition-entries/prone/",
    "terms/hunger/",
]


def text_of(member, url):
    return signed_in(member).get(url).text


@pytest.mark.parametrize("path", ENTRIES)
def test_a_club_rewords_a_line_and_gets_ours_back(cast, path):
    staff = Api(cast.storyteller)
    before = staff.get(path).json()
    assert before["summary"]
    assert staff.patch(path, summary=" Our own\nwords. ").status_code == 200
    assert Api(cast.player).get(path).json() == before | {"summary": "Our own words."}
    assert staff.patch(path, summary="x" * 161).status_code == 400
    assert Api(cast.player).patch(path, summary="Mine").status_code == 403
    assert staff.patch(path, summary="").json() == before


def next_release(cast, monkeypatch, **changes):
    """As if Seneschal now shipped Compel with those changes."""
    compel = LOTN.powers["compel"].model_copy(update=changes)
    newer = replace(LOTN, powers={**LOTN.powers, "compel": compel})
    monkeypatch.setattr(chronicle_module, "load", lambda slug: newer)
    Chronicle.objects.filter(pk=cast.chronicle.pk).update(catalogue_stamp=uuid4())
    return cast.rules.powers["compel"]


def test_a_reworded_entry_still_gets_our_corrections(cast, monkeypatch):
    submit(cast, cast.url("listing", "powers", "compel"), summary="Bark an order.")
    compel = next_release(cast, monkeypatch, rouse_checks=4, name="Command")
    assert (compel.summary, compel.rouse_checks, compel.name) == ("Bark an order.", 4, "Command")


def test_a_corrected_entry_still_gets_our_new_line(cast, monkeypatch):
    submit(cast, cast.url("listing", "powers", "compel"), rouse_checks=3)
    compel = next_release(cast, monkeypatch, shipped_summary="A better line.")
    assert (compel.summary, compel.rouse_checks) == ("A better line.", 3)


def test_putting_figures_back_keeps_the_clubs_line(cast):
    staff = Api(cast.storyteller)
    staff.patch("powers/compel/", summary="Bark an order.", rouse_checks=3)
    assert staff.post("powers/compel/restore/").json()["summary"] == "Bark an order."


def test_lines_and_words_survive_an_export(cast):
    staff = Api(cast.storyteller)
    for path in ENTRIES:
        staff.patch(path, summary=f"Ours: {path}")
    staff.post("terms/", name="Soft call", summary="Asking to ease off.")
    staff.post("clans/", name="Daughters", summary="They sing.")
    other = empty()
    bring(other, export(cast.admin))
    brought = Chronicle.objects.get(pk=other.chronicle_id).rules
    assert brought.entries == cast.rules.entries != LOTN.entries


def test_a_storyteller_adds_rewords_and_hides_words(cast):
    submit(cast, cast.url("new-term"), name="Soft call", summary="Asking to <ease> off.")
    submit(cast, cast.url("term", "harpy"), summary="Our gossip in chief.")
    submit(cast, cast.url("term", "dyscrasia"), retired="on")
    page = text_of(cast.player, cast.url("terms"))
    assert "Asking to &lt;ease&gt; off." in page
    assert "Our gossip in chief." in page
    assert "Dyscrasia" not in page
    assert Api(cast.player).get("terms/dyscrasia/").status_code == 404
    assert "Dyscrasia" in text_of(cast.storyteller, cast.url("terms"))
    assert "soft-call" not in Cast().rules.terms


def test_a_word_is_not_added_twice_or_without_its_meaning(cast):
    twice = submit(cast, cast.url("new-term"), name="hunger", summary="Again.")
    bare = submit(cast, cast.url("new-term"), name="Soft call", summary="")
    assert list(twice.context["form"].errors) == ["name"]
    assert list(bare.context["form"].errors) == ["summary"]
    assert not cast.chronicle.catalogue.exists()


def test_a_stale_page_does_not_overwrite_a_newer_line(cast):
    client = signed_in(cast.storyteller)
    url = cast.url("term", "harpy")
    form = client.get(url).context["form"]
    stale = as_posted(form) | {"opened": form.stored, "summary": "Mine."}
    Api(cast.admin).patch("terms/harpy/", summary="Theirs.")
    assert "summary" in client.post(url, stale).context["form"].errors
    assert cast.rules.terms["harpy"].summary == "Theirs."


def test_a_word_takes_no_modifiers(cast):
    url = cast.url("new-clause", "terms", "hunger", "modifiers")
    assert signed_in(cast.storyteller).get(url).status_code == 404


def test_search_explains_a_word_even_in_the_plural(cast):
    page = text_of(cast.player, cast.url("search") + "?q=touchstones")
    assert LOTN.terms["touchstone"].summary in page
    assert "Nothing was found" not in page


def test_search_explains_entries_by_whole_words_and_no_hidden_one(cast):
    def found(asked):
        return signed_in(cast.player).get(cast.url("search"), {"q": asked}).context["terms"]

    Api(cast.storyteller).patch("terms/harpy/", retired=True)
    assert found("mask")[0] == ("Mask", LOTN.summary_of("background:mask"))
    assert found("ada") == []  # somebody's name, and not Adaptability
    assert found("harpy") == []


def test_each_ruleset_has_its_own_words(db):
    lotn, requiem = (
        {x["slug"] for x in Api(Cast(ruleset).player).get("terms/?q=ge").json()["results"]}
        for ruleset in RULESETS
    )
    assert "hunger" in lotn - requiem
    assert "dirge" in requiem - lotn


def test_lines_show_where_a_player_reads_and_chooses(cast):
    open_period(cast)
    ada = cast.vampire("Ada", "ventrue", cast.player, xp=20, dominate=["compel"])
    Api(cast.storyteller).post(f"characters/{ada.pk}/conditions/", condition="prone")
    sheet = cast.url("sheet", ada.pk)
    learn = cast.url("learn", ada.pk)
    shown = {
        sheet: ["power:compel", "attribute:wits", "hunger", "rouse-check", "condition:prone"],
        learn: ["discipline:presence"],
        f"{learn}?discipline=dominate": ["power:mesmerize", "resonance"],
        cast.url("spend", ada.pk) + "?kind=merit": ["merit:ambidextrous"],
        cast.url("act") + f"?character={ada.pk}&power=compel": ["power:compel"],
        cast.url("catalogue"): ["clan:brujah"],
        cast.url("catalogue") + "?of=auspex": ["discipline:auspex", "power:telepathy"],
        cast.url("catalogue") + "?list=conditions": ["condition:prone"],
    }
    for url, keys in shown.items():
        page = text_of(cast.player, url)
        assert [key for key in keys if LOTN.summary_of(key) not in page] == [], url
    Api(cast.storyteller).patch("terms/wits/", summary='"Quick" <thinking>')
    assert 'title="&quot;Quick&quot; &lt;thinking&gt;"' in text_of(cast.player, sheet)


def test_every_term_that_a_template_names_has_a_line():
    templates = (settings.ASSETS / "templates").rglob("*.html")
    named = {key for x in templates for key in re.findall(r'{% term "(.+?)"', x.read_text("utf-8"))}
    assert named
    assert [key for key in named if not any(load(x).summary_of(key) for x in RULESETS)] == []
