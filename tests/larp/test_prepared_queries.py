"""Every prepared query gives what its queryset would, over the demo's months of play."""

import gc

import pytest
from django.db.models import Model

from chronicles.core.web.pages import to
from chronicles.models import Member
from chronicles.queries.prepared import Prepared
from conflicts.models import Scene
from conflicts.queries import sight
from demo.history import play
from tests.cast import Api, signed_in
from tests.conflicts.night import Night
from tests.disciplines.downtime import approve, buy, open_period

pytestmark = pytest.mark.slow


def facts(row, links=()):
    if not isinstance(row, Model):
        return row
    linked = {
        x: facts(
            getattr(row, x), [y.removeprefix(f"{x}__") for y in links if y.startswith(f"{x}__")]
        )
        for x in links
        if "__" not in x
    }
    return {k: x for k, x in vars(row).items() if not k.startswith("_")} | linked


def what_the_demo_lacks(night):
    night.use(night.wren, "unseen-passage")
    night.award(night.isolde, 20), open_period(night)
    approve(night, buy(night.isolde, "skill:brawl"))
    signed_in(night.player).get(night.url("home"))
    api = Api(night.storyteller)
    for _twice in range(2):
        api.post(f"characters/{night.mateo.pk}/conditions/", key="one", condition="prone")
    night.use(night.mateo, "awe", night.isolde, override="No matter")
    night.undo()
    assert sight.is_unseen(night.storyteller, night.wren, [night.mateo])


def test_they_agree_with_their_querysets(db, monkeypatch):
    run, answered = Prepared.__call__, set()

    def checked(query, *args):
        found, expected = run(query, *args), list(query.build(*args))
        assert [facts(x, query.links) for x in found] == [facts(x, query.links) for x in expected]
        answered.update([query] * bool(found))
        return found

    monkeypatch.setattr(Prepared, "__call__", checked)
    for ruleset in ("lotn", "requiem"):
        chronicle = play(ruleset).admin.chronicle
        for member in Member.objects.present().filter(chronicle=chronicle):
            paths = [to(member, x) for x in ("home", "tonight", "downtime")]
            paths += [to(member, "sheet", x.pk) for x in member.characters.all()]
            if member.is_storyteller:
                paths += [to(member, "scene", x.pk) for x in Scene.objects.visible_to(member)]
            client = signed_in(member)
            assert {client.get(x, follow=True).status_code for x in paths} == {200}

    what_the_demo_lacks(Night())

    every = [x for x in gc.get_objects() if type(x) is Prepared]
    ours = [x.build for x in every if x not in answered]
    unchecked = [f"{x.__module__}.{x.__name__}" for x in ours]
    assert not ", ".join(x for x in unchecked if not x.startswith("tests.")), "never found a row"
