import gc
import inspect
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.urls import reverse

from chronicles.models import Member
from chronicles.prepared import Prepared
from chronicles.services.members import switch_playing
from conflicts import board, sight
from conflicts.models import Attention
from conflicts.services.scenes import end_scene

reverse("healthz")  # imports every page
EVERY = sorted(
    (x for x in gc.get_objects() if type(x) is Prepared),
    key=lambda x: (x.build.__module__, x.build.__name__),
)


def sent(read):
    statements = []

    def note(execute, sql, parameters, *rest):
        statements.append((sql, tuple(parameters)))
        return execute(sql, parameters, *rest)

    with connection.execute_wrapper(note):
        read()
    return statements


def arguments(query, member):
    for parameter in inspect.signature(query.build).parameters.values():
        if parameter.kind is parameter.VAR_POSITIONAL:
            yield from (uuid4(), uuid4())
        else:
            yield member if parameter.annotation is Member else uuid4()


def test_each_asks_what_its_queryset_would_whoever_asked_before(night, clock):
    assert len(EVERY) > 10
    switch_playing(night.admin, True)
    for member in (night.storyteller, night.player, night.admin, night.other, night.storyteller):
        clock.shift(timedelta(minutes=1))
        for query in EVERY:
            args = list(arguments(query, member))
            plain = sent(lambda: list(query.build(*args)))  # noqa: B023
            if plain:  # Django sends nothing where nothing can match
                assert sent(lambda: query(*args)) == plain, query.build  # noqa: B023
            assert query(*args) == list(query.build(*args)), query.build


def test_one_that_can_match_nothing_has_no_rows(night):
    night.attend(night.jenny, night.isolde)
    of = Prepared(lambda *ids: Attention.objects.filter(character__in=ids))
    assert (len(of()), len(of(night.jenny.pk)), len(of(night.wren.pk))) == (0, 1, 0)


def test_one_cannot_keep_what_another_query_said_while_it_was_built(night):
    with pytest.raises(TypeError, match="answer to another"):
        Prepared(Attention.objects.visible_to)(night.player)


@pytest.mark.parametrize(
    "found",
    [
        Attention.objects.values("kind"),
        Attention.objects.values_list("kind", flat=True),
        Attention.objects.prefetch_related("on"),
    ],
    ids=["dicts", "flat", "prefetch"],
)
def test_rows_that_it_would_get_wrong_are_refused(db, found):
    with pytest.raises(TypeError, match="plain records or tuples"):
        Prepared(lambda: found)()


def test_a_keyword_is_refused_and_not_dropped(night):
    with pytest.raises(TypeError, match="no keywords"):
        Prepared(lambda on=None: Attention.objects.filter(on=on))(on=night.jenny.pk)


def test_a_player_gets_neither_the_boards_attention_nor_who_was_in_an_ended_scene(night):
    night.attend(night.isolde, night.jenny)
    assert board.attention_in(night.storyteller, night.scene.pk)
    assert board.attention_in(night.player, night.scene.pk) == []
    assert sight.company_now(night.player, night.scene.pk)
    end_scene(night.storyteller, night.scene)
    assert sight.company_now(night.player, night.scene.pk) == []
