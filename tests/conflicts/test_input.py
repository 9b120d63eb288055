"""What programs send in good faith."""

from conflicts.services.scenes import MAX_PRESENT
from tests.cast import Api
from tests.disciplines.downtime import amend


def nulls(names):
    return dict.fromkeys(names.split())


def test_null_in_an_optional_field_is_the_same_as_leaving_it_out(night):
    api = Api(night.storyteller)
    scene = f"scenes/{night.scene.pk}/"
    side = nulls("basis effect duration present aware willpower")
    sides = [
        side | {"character": night.isolde, "power": "compel"},
        side | {"character": night.mateo, "power": None, "basis": {"dots": 2, "trait": None}},
    ]
    gaze = {"character": night.jenny, "on": night.wren, "kind": "gaze"}
    use = {"character": night.isolde, "power": "awe"}
    posts = {
        "scenes/": {"name": "The yard", "characters": None},
        scene + "attention/": gaze | nulls("weapon override"),
        scene + "activations/": use | nulls("targets sight body_location vitae override"),
        scene + "combat/": {"order": [{"character": night.jenny, "initiative": None}]},
        scene + "combat/advance/": nulls("turn count"),
        scene + "mortal/": nulls("name"),
        "effects/": {"target": night.jenny, "name": "Dread"} | nulls("user duration marks at"),
        "clashes/": {"contestants": sides} | nulls("successes winner wait override"),
    }
    replies = {path: api.post(path, **fields) for path, fields in posts.items()}
    assert {path: x.json() for path, x in replies.items() if x.status_code > 201} == {}
    assert [x["present"] for x in replies["clashes/"].json()["contestants"]] == [True, True]
    assert api.post(scene + "activations/", **use | nulls("power")).json().keys() == {"power"}


def test_the_plus_of_an_offset_need_not_be_escaped_in_a_query(night):
    amend(night, "powers", "monologue", duration=None)  # so it lasts an hour
    night.use(night.isolde, "monologue", night.jenny)

    def count(at):
        return len(Api(night.storyteller).get(f"effects/?at={at}").json()["results"])

    assert count("2026-01-15T22:30:00+01:00") == count("2026-01-15T22:30:00%2B01:00") == 1
    assert (count("2026-01-15T22:30:00+00:00"), count("2026-01-15 22:30")) == (0, 1)


def test_the_manual_gives_the_limit_of_a_scene(settings):
    manual = (settings.ASSETS / "docs" / "game-night.md").read_text()
    assert f"holds up to {MAX_PRESENT} characters" in manual
