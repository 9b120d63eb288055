import pytest

from chronicles.services.chronicles import change_chronicle
from rulebook.rulesets.house import HouseRules
from tests.cast import as_posted, signed_in
from web.chronicle.forms.house_rules import HouseRulesForm

pytestmark = pytest.mark.django_db


def save(cast, **typed):
    client = signed_in(cast.admin)
    url = cast.url("house-rules")
    return client.post(url, as_posted(client.get(url).context["form"]) | typed)


def test_the_usual_chance_is_shown_in_words_and_saved_unchanged(cast):
    assert "selected>2 in 3<" in signed_in(cast.admin).get(cast.url("house-rules")).text
    assert save(cast).status_code == 302
    assert cast.rules.house.rouse_success_chance == 2 / 3


def test_shares_are_chosen_from_a_list_and_logged_in_words(cast):
    save(cast, rouse_success_chance=1 / 3, carry_over=0.5, clash_by="throw", price_in_clan=4)
    assert (cast.rules.house.rouse_success_chance, cast.rules.house.carry_over) == (1 / 3, 0.5)
    log = signed_in(cast.admin).get(cast.url("log")).text
    assert "next” from 0% to 50%" in log
    assert "from Dice to A throw, as a challenge is" in log
    assert "“Price: In-clan Discipline” from 5 to 4" in log


def test_a_share_that_a_program_stored_stays_on_offer(cast):
    change_chronicle(cast.admin, house_rules={"rouse_success_chance": 0.55, "carry_over": 0.33})
    assert save(cast, actions=4).status_code == 302
    assert (cast.rules.house.rouse_success_chance, cast.rules.house.carry_over) == (0.55, 0.33)


def test_a_clash_of_two_editors_names_the_choice_and_not_its_code(cast):
    client = signed_in(cast.admin)
    url = cast.url("house-rules")
    old_page = as_posted(client.get(url).context["form"])
    save(cast, critical="higher")
    reply = client.post(url, old_page | {"critical": "never"})
    assert "changed this to “With the higher pool”" in reply.text


@pytest.mark.parametrize("typed", ["1/0", "3/2", "half", "nan", ""])
def test_what_is_no_chance_is_refused(cast, typed):
    assert save(cast, rouse_success_chance=typed).context["form"].errors
    assert cast.rules.house.rouse_success_chance == 2 / 3


def test_an_empty_starting_xp_shows_what_applies(cast):
    page = signed_in(cast.admin).get(cast.url("house-rules")).text
    assert 'placeholder="20"' in page
    assert "Leave it empty for the usual 20 XP." in page


def test_every_house_rule_has_a_field_on_the_page():
    assert {*HouseRulesForm.base_fields, "prices"} == {*HouseRules.model_fields}
