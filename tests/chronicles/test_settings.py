"""What a chronicle's place and its catalogue turn down."""

import pytest
from django.core.exceptions import ValidationError

from chronicles.services import catalogue
from chronicles.services.chronicles import change_chronicle

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("place", "wrong"),
    [
        ({"latitude": 48.2}, "longitude"),
        ({"longitude": 16.4}, "latitude"),
        ({"latitude": 91, "longitude": 16.4}, "latitude"),
        ({"latitude": 48.2, "longitude": -181}, "longitude"),
    ],
)
def test_a_place_has_both_coordinates_and_is_on_the_globe(cast, place, wrong):
    with pytest.raises(ValidationError) as caught:
        change_chronicle(cast.admin, **place)
    assert list(caught.value.message_dict) == [wrong]
    assert cast.chronicle.latitude is None


def test_an_entrys_name_must_give_it_a_slug(cast):
    with pytest.raises(ValidationError, match="Latin letter"):
        catalogue.add_listing(cast.storyteller, "disciplines", {"name": "Тень"})


def test_the_catalogue_has_a_limit(cast, monkeypatch):
    monkeypatch.setattr(catalogue, "MAX_ENTRIES", 0)
    with pytest.raises(ValidationError, match="may add 0 entries"):
        catalogue.add_listing(cast.storyteller, "disciplines", {"name": "Shadow"})
