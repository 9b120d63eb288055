"""Periods, and actions in free text."""

import html
import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from chronicles.core.errors import Conflict
from disciplines.models import DowntimeAction, Period
from disciplines.queries.budget import open_budgets
from disciplines.services.actions import (
    answer_action,
    release_answers,
    save_action,
    withdraw_action,
)
from disciplines.services.periods import grant_allowance
from tests.cast import Api, as_posted, refused, signed_in
from tests.disciplines.downtime import learn, open_period, scheme


def test_free_text_and_learning_draw_on_one_budget(cast, isolde):
    first = scheme(isolde)
    _second = scheme(isolde)
    learn(isolde, "dominate", "compel")
    with refused("no-actions-left"):
        scheme(isolde)
    withdraw_action(cast.player, first)
    assert open_budgets(isolde)[0].left == 1


def test_a_draft_costs_nothing_and_is_its_writers_alone(cast, isolde):
    save_action(cast.player, isolde, "I might…")
    assert open_budgets(isolde)[0].left == 3
    assert Api(cast.storyteller).get("actions/").json()["results"] == []
    assert "Not submitted" in signed_in(cast.player).get(cast.url("home")).text


def test_the_page_saves_one_draft_and_a_late_save_cannot_touch_what_was_submitted(cast, isolde):
    client = signed_in(cast.player)
    url = cast.url("write-action", isolde.pk)
    form = as_posted(client.get(url).context["form"])
    htmx = {"HX-Request": "true"}
    for text in ("I", "I spy"):
        assert "draft is saved" in client.post(url, form | {"text": text}, headers=htmx).text
    assert client.get(url).context["form"]["text"].value() == "I spy"
    client.post(url, form | {"text": "I spy on him", "submit": ""})
    assert "Not saved" in client.post(url, form | {"text": "I spy on"}, headers=htmx).text
    assert list(DowntimeAction.objects.values_list("text", "status")) == [
        ("I spy on him", "pending")
    ]


def test_a_stale_tab_does_not_overwrite_a_draft(cast, isolde):
    draft = save_action(cast.player, isolde, "I spy")
    client = signed_in(cast.player)
    url = cast.url("write-action", isolde.pk)

    def shown_in(reply):
        return html.unescape(re.search(r'name="shown" value="([^"]*)" data-keep', reply.text)[1])

    def autosave(text, shown):
        form = {"id": draft.pk, "text": text, "shown": shown}
        return client.post(url, form, headers={"HX-Request": "true"})

    opened = shown_in(client.get(url))
    saved = autosave("I watch", opened)
    assert "Not saved" in autosave("I spy!", opened).text
    autosave("I spy on", shown_in(saved))  # and its answer is lost
    autosave("I spy on the Sheriff", shown_in(saved))
    assert DowntimeAction.objects.get().text == "I spy on the Sheriff"


def test_the_server_enforces_the_deadline_and_keeps_what_was_typed(cast, isolde, period):
    client = signed_in(cast.player)
    url = cast.url("write-action", isolde.pk)
    form = as_posted(client.get(url).context["form"]) | {"text": "Just in time", "submit": ""}
    with time_machine.travel(period.closes_at + timedelta(seconds=1)):
        assert 'data-code="no-open-period"' in client.post(url, form).text
    assert list(DowntimeAction.objects.values_list("text", "status")) == [("Just in time", "draft")]


def test_the_deadline_stays_at_2359_across_a_clock_change(cast):
    isolde = cast.vampire("Isolde", "ventrue", cast.player)
    with time_machine.travel(datetime(2027, 3, 15, 12, tzinfo=UTC)):
        client = signed_in(cast.storyteller)
        url = cast.url("periods")
        shown = re.findall(r'name="(\w+)" value="([^"]*)"', client.get(url).text)
        client.post(url, dict(shown) | {"name": "Spring"})
        page = signed_in(cast.player).get(cast.url("character-downtime", isolde.pk)).text
    assert "Mon 5 Apr, 23:59 CEST" in page
    assert Period.objects.get().closes_at == datetime(2027, 4, 5, 21, 59, tzinfo=UTC)


def test_a_period_cannot_close_before_it_opens(cast):
    times = {"opens_at": "2030-02-01T00:00Z", "closes_at": "2030-01-01T00:00Z"}
    assert list(Api(cast.storyteller).post("periods/", name="Back", **times).json()) == [
        "closes_at"
    ]


def test_one_character_can_have_extra_actions_and_a_later_deadline(cast, isolde, dario, period):
    grant_allowance(cast.storyteller, period, isolde, 2, period.closes_at + timedelta(days=2))
    with time_machine.travel(period.closes_at + timedelta(days=1)):
        scheme(isolde)
        assert ([x.left for x in open_budgets(isolde)], open_budgets(dario)) == ([4], [])


def test_overlapping_periods_are_spent_from_the_one_that_closes_first(cast):
    late = open_period(cast, actions=1, days=9)
    soon = open_period(cast, actions=1, days=2)
    isolde = cast.vampire("Isolde", "ventrue", cast.player)
    assert [scheme(isolde).period for _action in range(2)] == [soon, late]


def test_held_answers_look_unanswered_until_they_are_released_together(cast, isolde, dario):
    action = scheme(isolde)
    other = scheme(dario)
    api = Api(cast.player)
    before = api.get(f"actions/{action.pk}/").json()
    for each in (action, other):
        answer_action(cast.storyteller, each, "He saw you.", hold=True)
    assert api.get(f"actions/{action.pk}/").json() == before
    assert release_answers(cast.storyteller) == 2
    assert (
        "He saw you." in signed_in(cast.player).get(cast.url("character-downtime", isolde.pk)).text
    )


def test_a_second_storyteller_does_not_overwrite_an_answer_that_was_sent(cast, isolde):
    action = answer_action(cast.storyteller, scheme(isolde), "Yes")
    with pytest.raises(Conflict, match="Already decided by sam"):
        answer_action(cast.admin, action, "No")


def test_who_has_not_submitted(cast, isolde, dario, period):
    cast.vampire("Prince", "ventrue")
    quiet = cast.vampire("Wren", "malkavian", cast.player)
    learn(isolde, "dominate", "compel")
    scheme(dario)
    save_action(cast.player, quiet, "Only a draft")
    found = Api(cast.storyteller).get(f"periods/{period.pk}/unsubmitted/").json()["results"]
    assert [x["name"] for x in found] == ["Wren"]
