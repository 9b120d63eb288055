from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.models import F
from django.utils import timezone

from characters.models import Character
from characters.queries import ledger
from chronicles.models import Member
from chronicles.queries.prepared import MAX_SHAPES, prepared, prepared_answers, prepared_values
from chronicles.queries.prepared.statements import NotPreparable
from tests.cast import signed_in


def names(found):
    return [x.name for x in found]


def test_each_call_has_its_own_values_and_rights(cast, requiem, django_assert_num_queries):
    built = []

    @prepared()
    def readable(member):
        built.append(member)
        return Character.objects.open_to(member)

    other = cast.join("bo")
    cast.vampire("Ann", "brujah", cast.player), cast.vampire("Bea", "brujah", other)
    requiem.vampire("Cy", "daeva")
    people = (cast.player, other, cast.storyteller, requiem.storyteller)
    with django_assert_num_queries(4):
        assert [names(readable(x)) for x in people] == [["Ann"], ["Bea"], ["Ann", "Bea"], ["Cy"]]
    assert len(built) == 2

    cast.storyteller.playing = True
    requiem.storyteller.left_at = timezone.now()
    assert readable(cast.storyteller) == readable(requiem.storyteller) == []


def test_text_stays_text_and_lists_may_be_of_any_length(cast):
    named = prepared()(lambda wanted: Character.objects.filter(name__in=wanted))
    odd = cast.vampire("Ann'; %s --", "brujah").name
    assert [names(named(x)) for x in ([], ["x"], [odd], [odd, odd])] == [[], [], [odd], [odd]]
    for length in range(1, 150):
        assert names(named([*map(str, range(length)), odd])) == [odd]
    assert len(named.statements) <= MAX_SHAPES


def test_now_moves_on(cast):
    made = prepared()(lambda: Character.objects.filter(created_at__lte=timezone.now()))
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        cast.vampire("Ann", "brujah")
    assert made() == []
    with time_machine.travel(timezone.now() + timedelta(hours=2)):
        assert names(made()) == ["Ann"]


def test_links_annotations_and_deferred_fields(cast, django_assert_num_queries):
    @prepared("player", "player__user")
    def everyone():
        return Character.objects.only("name", "player").annotate(since=F("player__created_at"))

    ann, _unplayed = cast.vampire("Ann", "brujah", cast.player), cast.vampire("Bea", "brujah")
    with django_assert_num_queries(1):
        one, other = everyone()
        assert (one, one.player.user, one.since) == (ann, cast.player.user, cast.player.created_at)
        assert (other.player, other.since) == (None, None)
    assert one.traits == ann.traits


def test_values_and_answers(cast):
    ann = cast.vampire("Ann", "brujah", cast.player)
    values = prepared_values(lambda: Character.objects.values("id", "player__user", "traits"))
    assert values() == [{"id": ann.pk, "player__user": cast.player.user_id, "traits": ann.traits}]
    ask = prepared_answers(lambda ids: {"name": Character.objects.filter(pk__in=ids)})
    assert [ask(x)["name"] for x in ([ann.pk], [cast.player.pk], [])] == [True, False, False]


@pytest.mark.parametrize(
    "build",
    [
        lambda member: Character.objects.filter(created_at__gt=timezone.now() - timedelta(1)),
        lambda member: Character.objects.filter(died_on=timezone.localdate()),
        lambda member: Character.objects.filter(pk__in=[x.pk for x in Character.objects.all()]),
        lambda member: Character.objects.filter(player__user=member.user_id),
        lambda member: Character.objects.select_related("player"),
    ],
)
def test_what_the_sql_would_not_repeat_is_refused(cast, build):
    with pytest.raises(NotPreparable):
        prepared()(build)(cast.player)


@pytest.mark.parametrize("lookup", ["name__icontains", "name__startswith"])
def test_a_value_that_a_lookup_would_change_is_refused(cast, lookup):
    with pytest.raises(NotPreparable):
        prepared()(lambda text: Character.objects.exclude(**{lookup: text}))("Ann")


def test_an_id_as_text_is_refused(cast):
    with pytest.raises(ValidationError):
        prepared()(lambda id: Character.objects.filter(pk=id))(str(cast.player.pk))


def test_another_wrappers_query_is_not_taken_for_its_own(cast):
    def meddle(execute, sql, *rest):
        if "characters_character" in sql:
            assert Member.objects.exists()
        return execute(sql, *rest)

    everyone, ann = prepared()(lambda: Character.objects.all()), cast.vampire("Ann", "brujah")
    with connection.execute_wrapper(meddle):
        assert everyone() == [ann]
    assert everyone() == [ann]


def test_a_balance_that_a_keyed_form_reads_first_stays_right(transactional_db, cast):
    ann = cast.vampire("Ann", "brujah", cast.player, xp=5)
    ledger._sums.statements.clear()
    reply = signed_in(cast.storyteller).post(
        cast.url("award"),
        f"once=key&characters={ann.pk}",
        "application/x-www-form-urlencoded",
    )
    assert (reply.status_code, ledger.balance(ann).earned) == (400, 500)
