"""Odd or oversized input is refused before any work is done on it."""

import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from chronicles.models.watched import Change
from chronicles.services.chronicles import change_chronicle
from tests.cast import Api, signed_in


@pytest.mark.parametrize(
    ("path", "field"), [("scenes/", "characters"), ("activations/", "targets")]
)
def test_a_list_that_is_too_long_costs_no_lookup(cast, path, field):
    anna = cast.vampire("Anna", "ventrue")
    staff = Api(cast.storyteller)
    with CaptureQueriesContext(connection) as queries:
        reply = staff.post(
            path, key="a", name="Elysium", character=anna, **{field: [anna] * 24_000}
        )
    assert reply.status_code == 400
    assert "at most" in reply.json()[field][0]
    # The caller's own row says whether she has a visitor.
    (own_row,) = [x["sql"] for x in queries if "characters_character" in x["sql"]]
    assert 'FROM "chronicles_member"' in own_row


def test_a_list_with_no_limit_of_its_own_has_one_too(cast):
    merits = {str(uuid.uuid4()): 1 for _ in range(1001)}
    reply = Api(cast.storyteller).post("characters/", name="Anna", merits=merits)
    assert reply.json() == {"merits": ["Send at most 1000."]}


@pytest.mark.parametrize("name", ["prices", "actions", "dawn_hour"])
def test_a_null_house_rule_is_left_as_it_was(cast, name):
    before = cast.rules.house
    assert Api(cast.admin).patch("", house_rules={name: None}).status_code == 200
    assert cast.rules.house == before


@pytest.mark.parametrize("opened", ["1" * 5000, "&" * 50_000, "%"], ids=["digits", "many", "cut"])
@pytest.mark.parametrize("page", ["notes", "edit-character"])
def test_a_damaged_form_changes_nothing_and_keeps_what_was_typed(cast, page, opened):
    anna = cast.vampire("Anna", "ventrue", fields={"notes": "Old"})
    sent = {"opened": opened, "name": "Anna", "notes": "Kept"}
    reply = signed_in(cast.storyteller).post(cast.url(page, anna.pk), sent)
    anna.refresh_from_db()
    assert (reply.status_code, anna.notes, "Kept" in reply.text) == (400, "Old", True)


def test_a_change_of_settings_reaches_every_live_screen(cast):
    Change.objects.all().delete()
    change_chronicle(cast.admin, time_zone="America/Vancouver")
    assert Change.objects.get().keys == str(cast.chronicle.pk)
