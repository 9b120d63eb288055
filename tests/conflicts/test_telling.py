"""A player is told how things went, from her own side."""

import pytest

from conflicts.services import activations, combat
from conflicts.services.challenges import agree, drop_challenge, propose_challenge, settle_challenge
from conflicts.services.night import end_night
from tests.cast import Api, signed_in


def page(night, member, name, *args):
    return signed_in(member).get(night.url(name, *args)).text


def contest(night, throw):
    pools = {"traits": ["wits"], "against": ["resolve"]}
    return propose_challenge(night.player, night.isolde, night.mateo, throw=throw, **pools)


@pytest.mark.parametrize(
    ("throw", "hers", "his"), [("win", "You won", "You lost"), ("loss", "You lost", "You won")]
)
def test_each_side_of_a_contest_reads_its_own_result(night, throw, hers, his):
    made = agree(night.other, contest(night, throw))
    assert f"<h2>{hers}</h2>" in page(night, night.player, "challenge", made.pk)
    assert f"<h2>{his}</h2>" in page(night, night.other, "challenge", made.pk)
    assert "Success" not in page(night, night.other, "tonight")


def test_a_target_who_resisted_is_not_told_that_the_power_worked(requiem, dice):
    dice(8, *[1] * 7, *[8] * 6, *[1] * 9)
    targets = requiem.mateo, requiem.jenny
    use = requiem.use(requiem.isolde, "mesmerize", *targets, had_attention=True, openly=True)
    assert [x.succeeded for x in use.aims.all()] == [False, True]
    assert "<h2>It failed on you</h2>" in page(requiem, requiem.other, "activation", use.pk)
    assert "<h2>It worked</h2>" in page(requiem, requiem.player, "activation", use.pk)


@pytest.mark.parametrize(("answer", "told"), [(agree, "You won"), (drop_challenge, "Not agreed")])
def test_a_challenger_is_told_the_answer_where_her_proposal_was(night, clock, answer, told):
    def above_the_scene():
        return page(night, night.player, "tonight").partition("Here with you")[0]

    answer(night.other, contest(night, "win"))
    assert told in above_the_scene()
    clock.shift(11 * 60)
    assert told not in above_the_scene()


def test_a_player_is_told_of_a_ruling_where_her_request_was(night):
    asked = night.use(night.isolde, "entrancement", night.jenny, by=night.player)
    activations.drop_request(night.storyteller, asked)
    assert "Not allowed" in page(night, night.player, "tonight").partition("Here with you")[0]


def test_a_failed_breaking_point_says_that_humanity_was_lost(requiem):
    made = settle_challenge(requiem.storyteller, requiem.isolde, breaking_point=5, successes=0)
    assert "1 Humanity lost" in made.deed.text
    for member in (requiem.storyteller, requiem.player):
        assert "Failure, 1 Humanity lost" in page(requiem, member, "challenge", made.pk)


def test_a_passer_by_keeps_his_name_in_her_history_and_leaves_her_lists(night):
    _first, thug = combat.add_stock(night.storyteller, night.scene, "thug", 2)
    settle_challenge(night.storyteller, thug, night.isolde, attack="brawl", throw="win")
    end_night(night.storyteller)
    assert "Thug 2 → Isolde" in page(night, night.player, "challenges")
    assert Api(night.player).get(f"characters/{thug.pk}/").status_code == 404
