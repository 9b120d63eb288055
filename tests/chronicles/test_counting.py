from characters.models import Character
from chronicles.core.counting import Rows, count
from chronicles.models import Member


def test_counts_agree_with_the_orm_in_one_query(cast, django_assert_num_queries):
    ann = cast.vampire("Ann'; --", "brujah", cast.player)
    others = [cast.vampire(name, "gangrel").pk for name in "BCD"]
    with django_assert_num_queries(1):
        found = count(
            2,
            named=Rows(Character, name=ann.name),
            capped=Rows(Character, id=others),
            none_of_them=Rows(Character, id=[]),
            unplayed=Rows(Character, player=None, clan="brujah"),
            linked=Rows(Character, player=Rows(Member, role="player")),
            linked_otherwise=Rows(Character, player=Rows(Member, role="admin")),
        )
    assert list(found.values()) == [1, 2, 0, 0, 1, 0]
