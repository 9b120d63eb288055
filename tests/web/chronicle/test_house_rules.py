import pytest

from rulebook.rulesets.house import HouseRules
from tests.cast import as_posted, signed_in
from web.chronicle.forms.house_rules import HouseRulesForm

pytestmark = pytest.mark.django_db


def save(cast, **typed):
    client = signed_in(cast.admin)
    url = cast.url("house-rules")
    return client.post(url, as_posted(client.get(url).context["form"]) | typed)


def test_the_usual_chance_is_shown_as_a_fraction_and_saved_unchanged(cast):
    assert 'value="2/3"' in signed_in(cast.admin).get(cast.url("house-rules")).text
    assert save(cast).status_code == 302
    assert cast.rules.house.rouse_success_chance == 2 / 3


@pytest.mark.parametrize(("typed", "chance"), [("1 / 3", 1 / 3), ("0.5", 0.5), ("1", 1)])
def test_a_chance_is_a_fraction_or_a_decimal(cast, typed, chance):
    save(cast, rouse_success_chance=typed)
    assert cast.rules.house.rouse_success_chance == chance


@pytest.mark.parametrize("typed", ["1/0", "3/2", "half", "nan", ""])
def test_what_is_no_chance_is_refused(cast, typed):
    assert save(cast, rouse_success_chance=typed).context["form"].errors
    assert cast.rules.house.rouse_success_chance == 2 / 3


def test_an_empty_starting_xp_shows_what_applies(cast):
    page = signed_in(cast.admin).get(cast.url("house-rules")).text
    assert 'placeholder="20"' in page
    assert "If it is empty, the ruleset’s 20 XP." in page


def test_every_house_rule_has_a_field_on_the_page():
    assert {*HouseRulesForm.base_fields, "prices"} == {*HouseRules.model_fields}
