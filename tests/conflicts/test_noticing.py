from datetime import timedelta

import pytest

from conflicts.queries import sight
from conflicts.queries.lineup import Side
from conflicts.services import clashes, effects, scenes
from rulebook.play.clash import Basis
from tests.cast import refused, signed_in
from tests.conflicts.night import EVENING, how_it_ended


def pools(clash):
    return [(x.character.name, x.pool, x.present, x.aware) for x in clash.contestants.all()]


@pytest.fixture
def rivals(night, clock):
    hers = night.dominate(night.isolde, night.jenny)
    clock.shift(600)
    return hers, night.dominate(night.mateo, night.jenny)


def test_a_second_domination_offers_the_clash_and_does_not_stack_meanwhile(night, rivals):
    (offer,) = night.offers()
    assert pools(offer) == [("Isolde", 4, True, False), ("Mateo", 3, True, False)]
    assert night.effects() == [("mesmerize", "Mateo", "Jenny")]


@pytest.mark.parametrize(("winner", "loser"), [(0, 1), (1, 0)])
def test_the_losing_domination_ends_and_the_other_keeps_its_own_time(night, rivals, winner, loser):
    night.verdict(rivals[winner].user)
    assert night.effects() == [("mesmerize", rivals[winner].user.name, "Jenny")]
    assert how_it_ended(rivals[loser]) == "clash"
    assert all(len(night.effects(EVENING + timedelta(minutes=n))) == 1 for n in (0, 5, 10, 59))


def test_with_no_clash_the_later_use_replaces_the_earlier(night, rivals):
    clashes.dismiss_clash(night.storyteller, night.offers()[0])
    assert [how_it_ended(effect) for effect in rivals] == ["replacement", None]


def test_different_commands_both_hold_until_their_clash(night):
    night.dominate(night.isolde, night.jenny)
    night.dominate(night.mateo, night.jenny, "compel")
    assert len(night.effects()) == 2
    night.verdict(night.mateo)
    assert night.effects() == [("compel", "Mateo", "Jenny")]


def test_a_third_domination_makes_one_clash_of_three(night, rivals):
    night.dominate(night.selene, night.jenny)
    assert len(night.offers()[0].contestants.all()) == 3
    night.verdict(night.mateo)
    assert night.effects() == [("mesmerize", "Mateo", "Jenny")]


def test_a_clash_called_by_hand_settles_the_one_on_offer(night, rivals):
    night.clash((night.mateo, "mesmerize"), (night.isolde, "mesmerize"), winner=night.isolde)
    assert (night.offers(), night.effects()) == ([], [("mesmerize", "Isolde", "Jenny")])


def test_nobody_clashes_with_themselves_or_over_different_victims(night):
    night.dominate(night.isolde, night.jenny)
    night.dominate(night.isolde, night.jenny, "compel")
    night.dominate(night.mateo, night.wren)
    assert night.offers() == []


def test_obfuscate_that_loses_to_one_seer_still_hides_from_everybody_else(night):
    night.use(night.wren, "unseen-passage")
    night.use(night.selene, "sense-the-unseen")
    night.verdict(night.selene)
    assert ("unseen-passage", "Wren", "Wren") in night.effects()
    assert night.use(night.selene, "scry-the-soul", night.wren).succeeded
    with refused("no-line-of-sight"):
        night.use(night.isolde, "entrancement", night.wren)
    night.use(night.selene, "sense-the-unseen")
    assert night.offers() == []


def test_a_seer_who_loses_sees_nothing_and_may_try_again(night):
    night.use(night.wren, "unseen-passage")
    night.use(night.selene, "sense-the-unseen")
    night.verdict(night.wren)
    assert sight.hidden_from(night.storyteller, [night.selene.pk]) == {night.wren.pk}
    for _twice in range(2):
        night.use(night.selene, "sense-the-unseen")
    assert len(night.offers()) == 1


def test_hiding_meets_a_sense_that_is_already_at_work_whoever_arrives_last(night):
    night.use(night.selene, "heightened-senses")
    night.use(night.wren, "unseen-passage")
    night.verdict(night.wren)
    night.use(night.wren, "unseen-passage", scene=scenes.start_scene(night.storyteller, "Roof"))
    assert night.offers() == []
    scenes.start_scene(night.storyteller, "Cellar", [night.wren, night.selene])
    assert len(night.offers()) == 1


def test_reading_a_memory_that_a_demon_altered_last_spring(requiem):
    demon = requiem.creature("Mr Ledger", "demon", potency=2, manipulation=4)
    erased = effects.add_effect(
        requiem.storyteller,
        requiem.jenny,
        user=demon,
        name="Never Here",
        duration="permanent",
        natures=["memory"],
        basis=Basis(trait="manipulation"),
        at=EVENING - timedelta(days=270),
    )
    requiem.use(requiem.selene, "the-spirits-touch", requiem.jenny, succeeded=True)
    (offer,) = requiem.offers()
    assert pools(offer) == [("Mr Ledger", 2 + 4 + 4, False, False), ("Selene", 1 + 5, True, False)]
    with refused("not-present"):
        clashes.change_side(requiem.storyteller, offer, demon, aware=True, willpower=True)
    requiem.verdict(requiem.selene)
    assert (how_it_ended(erased), erased.piercings.get().seer) == (None, requiem.selene)


def test_a_failed_power_meets_nothing(night):
    night.dominate(night.isolde, night.jenny)
    night.use(night.mateo, "mesmerize", night.jenny, had_attention=True, succeeded=False)
    assert (night.offers(), night.effects()) == ([], [("mesmerize", "Isolde", "Jenny")])


def test_a_domination_ends_when_it_loses_to_a_command_that_was_never_recorded(night):
    hers = night.dominate(night.isolde, night.jenny)

    def lose_to(power):
        sides = [Side(night.isolde, effect=hers), Side(night.mateo, power)]
        clashes.call_clash(night.storyteller, sides, winner=night.mateo)
        return how_it_ended(hers)

    assert lose_to("awe") is None
    assert lose_to("compel") == "clash"


def test_an_offer_says_whom_the_powers_are_on(night, rivals):
    (offer,) = night.offers()
    for url in (night.url("tonight"), night.url("clash", offer.pk)):
        assert signed_in(night.storyteller).get(url).text.count("Mesmerize → Jenny") == 2
    clashes.change_side(night.storyteller, offer, night.isolde, aware=True)
    assert "Jenny" not in signed_in(night.player).get(night.url("clash", offer.pk)).text
