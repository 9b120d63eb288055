from rulebook.play.rivals import (
    PowerAtWork,
    brought_into_scene,
    compete,
    effect_at_stake,
    meetings,
    sense_meets,
)


def power(user, nature, on=None, **more):
    return PowerAtWork(user, on or user, (nature,), **more)


def met(used, *running, in_scene=()):
    return [list(meeting.rivals) for meeting in meetings(used, running, in_scene)]


def test_commands_compete_only_from_two_users_on_one_victim():
    command = power("Ada", "command", on="Vic")
    assert compete(command, power("Bo", "command", on="Vic"))
    assert not compete(command, power("Ada", "command", on="Vic"))
    assert not compete(command, power("Bo", "command", on="Wil"))


def test_all_who_command_one_victim_meet_in_one_clash():
    bos = power("Bo", "command", on="Vic")
    cys = power("Cy", "command", on="Vic")
    elsewhere = power("Di", "command", on="Wil")
    her_own = power("Ada", "command", on="Vic", id="earlier")
    assert met(power("Ada", "command", on="Vic"), bos, cys, elsewhere, her_own) == [[bos, cys]]


def test_a_rival_defends_the_command_that_was_pushed_aside_or_else_the_latest():
    command = power("Ada", "command", on="Vic")
    first = power("Bo", "command", on="Vic", id=1)
    latest = power("Bo", "command", on="Vic", id=2)
    pushed_aside = power("Bo", "command", on="Vic", id=3, suspended=True)
    assert met(command, first, latest) == [[latest]]
    assert met(command, pushed_aside, latest) == [[pushed_aside]]


def test_a_command_on_oneself_meets_nothing():
    assert met(power("Ada", "command"), power("Bo", "command", on="Ada")) == []
    assert met(power("Ada", "command", on="Vic"), power("Vic", "command")) == []


def test_a_sense_meets_each_veil_in_its_scene_apart():
    hidden = power("Bo", "hiding")
    masked = power("Cy", "mask")
    away = power("Di", "hiding")
    found = met(power("Ada", "sense"), hidden, masked, away, in_scene={"Ada", "Bo", "Cy"})
    assert found == [[hidden], [masked]]


def test_an_always_on_sense_ignores_a_veil_that_she_made_or_wears():
    veil = power("Bo", "hiding", on="Cy")
    assert [x for x in ("Ada", "Bo", "Cy") if sense_meets(x, ["sense"], veil)] == ["Ada"]
    assert not sense_meets("Ada", ["sense"], power("Bo", "memory", on="Cy"))


def test_a_command_does_not_clash_by_walking_in():
    assert brought_into_scene(["command", "hiding", "reading"]) == ["hiding"]


def test_a_clash_is_about_the_command_that_has_a_rival():
    alone = power("Ada", "command", on="Wil")
    contested = power("Ada", "command", on="Vic")
    everybodys = [alone, contested, power("Bo", "command", on="Vic")]
    assert effect_at_stake([alone, contested], everybodys) == contested


def test_a_clash_is_about_her_own_veil_and_never_guesses_among_memories():
    veils = [power("Ada", "hiding", on="Bo"), power("Ada", "hiding")]
    memories = [power("Ada", "memory", on="Bo"), power("Ada", "memory", on="Cy")]
    assert effect_at_stake(veils, veils) == veils[1]
    assert effect_at_stake(memories[:1], memories) == memories[0]
    assert effect_at_stake(memories, memories) is None
