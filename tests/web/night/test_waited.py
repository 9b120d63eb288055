"""Taps that an ordinary page kept while it had no signal."""

from datetime import timedelta

import pytest
from django.contrib.messages import get_messages
from django.utils import timezone

from conflicts.models import Challenge
from conflicts.services.night import end_night
from conflicts.services.status import set_status
from story.models import PhoneRecord
from tests.cast import signed_in

WAITED = {"X-Waited": "600", "X-Words": "Rouse%20%C2%B7%20Isolde"}


@pytest.fixture
def tap(night, clock):
    clock.shift(timedelta(hours=1))
    client = signed_in(night.storyteller)

    def send(name, *args, query="", **data):
        data |= {"once": "key", "next": night.url("tonight")}
        return client.post(night.url(name, *args) + query, data, headers=WAITED)

    return send


def test_a_wound_counts_once_from_when_it_was_tapped(night, tap):
    for _try in range(2):
        tap("wound", night.isolde.pk, kind="normal")
    night.isolde.refresh_from_db()
    assert night.isolde.trackers == {"normal": 1}
    assert PhoneRecord.objects.get().deed.created_at == timezone.now() - timedelta(minutes=10)


def test_none_lands_in_the_next_night(night, tap):
    end_night(night.admin)
    isolde = night.isolde.pk
    (said,) = get_messages(tap("wound", isolde, kind="aggravated").wsgi_request)
    assert "gone to a storyteller" in str(said)
    tap("add-condition", isolde, condition="prone")
    tap("night-tracker", isolde, tracker="hunger", step=1)
    tap("rouse", isolde)
    tap("feed", isolde, amount=1)
    tap("act", query=f"?character={isolde}&attack=brawl&target={night.mateo.pk}", outcome="win")
    tap("new-clash")
    assert night.last_deed().kind == "nights-end"
    assert not Challenge.objects.exists()
    assert PhoneRecord.objects.held().count() == 7
    assert "Rouse · Isolde" in signed_in(night.admin).get(night.url("phone-records")).text


def test_a_rouse_check_is_made_unless_she_has_died_since(night, tap):
    set_status(night.admin, night.isolde, "dead")
    tap("rouse", night.isolde.pk)
    tap("rouse", night.mateo.pk)
    assert PhoneRecord.objects.get().reason == "Isolde has died."
    assert night.last_deed().text.startswith("Mateo")
