"""What the court and its notices turn down."""

import pytest
from django.core.exceptions import ValidationError
from django.http import Http404

from chronicles.core.errors import Conflict
from story.models import Notice
from story.services import boons, standing
from story.services.notices import write_notice
from tests.cast import Cast


def test_a_creditor_cannot_bury_a_debtor_in_claims(court, monkeypatch):
    monkeypatch.setattr(boons, "MAX_PENDING", 1)
    boons.record_boon(court.player, court.isolde, court.mateo, "minor")
    with pytest.raises(Conflict, match="boons unconfirmed"):
        boons.record_boon(court.player, court.isolde, court.mateo, "major")


def test_titles_have_a_limit(court):
    titles = [f"Keeper {n}" for n in range(standing.MAX_TITLES + 1)]
    with pytest.raises(ValidationError, match="Keep to"):
        standing.set_standing(court.storyteller, court.isolde, titles=titles)


def test_a_declared_clan_is_one_that_the_chronicle_has(court):
    with pytest.raises(ValidationError, match="There is no “jugglers”"):
        standing.declare_clan(court.player, court.isolde, "jugglers")


def test_a_notice_does_not_go_to_another_chronicles_character(court):
    stranger = Cast(name="Prague").vampire("Vasily", "brujah")
    to = {"characters": [court.isolde.pk, stranger.pk]}
    with pytest.raises(Http404):
        write_notice(court.storyteller, to, text="Come at midnight.")
    assert not Notice.objects.exists()
