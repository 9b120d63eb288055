from datetime import UTC, date, datetime

import pytest
import time_machine
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from characters.models import Entry
from characters.services.games import check_in, schedule_game, undo_check_in
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict
from chronicles.services.chronicles import change_chronicle
from disciplines.services.corrections import reverse_entry
from tests.cast import Api, race, refusal_codes, refused, signed_in, unguard_journal, xp_of


@pytest.fixture
def kit(cast):
    return cast.vampire("Kit", "caitiff", cast.player)


def test_the_running_balance_reads_10_5_8_on_the_page_and_in_the_api(cast, kit):
    other = cast.vampire("Wren", "malkavian", cast.other)
    cast.award(kit, 10), cast.award(kit, -5, "Left early")
    Api(cast.storyteller).post("awards/", characters=[kit, other], amount=3, reason="Everybody")
    api = Api(cast.player)
    assert [x["balance"] for x in api.get(f"characters/{kit.pk}/ledger/").json()["results"]] == [
        10,
        5,
        8,
    ]
    assert api.get(f"characters/{kit.pk}/").json()["xp"]["available"] == 8
    assert 'data-xp="available">8<' in signed_in(cast.player).get(cast.url("ledger", kit.pk)).text
    assert "Kit,8,0,0,8" in signed_in(cast.admin).get(cast.url("balances"), {"csv": 1}).text


def test_ten_fifths_less_two_is_nothing(cast, kit):
    for n in range(10):
        cast.award(kit, 0.2, f"Beat {n}")
    cast.award(kit, -2)
    assert xp_of(kit) == (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("reason", " "),
        ("amount", 0),
        ("amount", 0.001),
        ("amount", 1e9),
        ("amount", "NaN"),
        ("characters", []),
    ],
)
def test_a_bad_award_names_its_field_and_awards_nothing(cast, kit, field, value):
    body = {"characters": [kit], "amount": 1, "reason": "Court", field: value}
    assert list(Api(cast.storyteller).post("awards/", **body).json()) == [field]
    assert xp_of(kit)[0] == 0


def test_an_award_reads_back_as_it_was_made_and_a_floats_noise_is_forgiven(cast, kit):
    api = Api(cast.storyteller)
    made = api.post(
        "awards/",
        characters=[kit, cast.vampire("Wren", "brujah")],
        amount=0.1 + 0.2,
        reason="Beats",
    ).json()
    assert (api.get(f"awards/{made['id']}/").json(), made["amount"]) == (made, 0.3)


def test_a_post_without_its_slash_is_not_turned_into_a_get(cast):
    assert Api(cast.storyteller).post("awards", amount=1).status_code == 308


def test_a_bulk_award_goes_to_all_or_to_none(cast, kit):
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": 5})
    full = cast.vampire("Wren", "malkavian", cast.other, xp=5)
    answer = Api(cast.storyteller).post("awards/", characters=[kit, full], amount=1, reason="All")
    assert (refusal_codes(answer), xp_of(kit)[0]) == ({"over-cap"}, 0)


def test_the_cap_goes_by_the_chronicles_own_month(cast, kit):
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": 5})
    with time_machine.travel(datetime(2027, 1, 31, 22, 30, tzinfo=UTC)):
        cast.award(kit, 5)
        with refused("over-cap"):
            cast.award(kit, 1)
    with time_machine.travel(datetime(2027, 1, 31, 23, 30, tzinfo=UTC)):  # February in Vienna
        cast.award(kit, 5)


def test_a_reversal_is_a_new_entry_and_happens_once(cast, kit):
    award = cast.award(kit, 4)
    reversal = reverse_entry(cast.admin, award, "A slip")
    assert (reversal.xp, xp_of(kit), kit.entries.ledger().count()) == (-400, (0, 0, 0, 0), 2)
    for entry in (award, reversal):
        with pytest.raises(Conflict):
            reverse_entry(cast.admin, entry, "Again")


@pytest.mark.parametrize(
    "sql", ["UPDATE characters_entry SET xp = 900", "DELETE FROM characters_entry"]
)
def test_the_database_itself_keeps_the_journal_append_only(cast, kit, sql):
    with (
        pytest.raises(DatabaseError, match="append-only"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(sql)
    assert list(Entry.objects.values_list("xp", flat=True)) == [0]


@pytest.mark.django_db(transaction=True)
def test_every_migrate_puts_the_triggers_back(cast, kit):
    unguard_journal()
    call_command("migrate", verbosity=0)
    with pytest.raises(DatabaseError, match="append-only"):
        Entry.objects.update(xp=900)


@pytest.mark.django_db(transaction=True)
def test_check_in_awards_exactly_once_even_from_two_doors(cast, kit):
    game = schedule_game(cast.storyteller, "Court", date(2030, 1, 1), 300)
    first, second = race(
        *(lambda x=x: check_in(x, game, kit) for x in (cast.admin, cast.storyteller))
    )
    assert (first, xp_of(kit)[0]) == (second, 3)
    undo_check_in(cast.storyteller, game, kit)
    check_in(cast.storyteller, game, kit)
    assert xp_of(kit)[0] == 3
    assert Api(cast.admin).get("audit/").json()["findings"] == []


def test_check_in_stops_at_the_cap(cast, kit):
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": 2})
    award = check_in(
        cast.storyteller, schedule_game(cast.admin, "Court", date(2100, 1, 1), 300), kit
    ).award
    assert (award.xp, award.reason) == (200, "Attended Court (capped)")


def test_the_sheet_as_of_any_date(cast):
    with time_machine.travel(datetime(2026, 1, 10, tzinfo=UTC)):
        kit = cast.vampire("Kit", "caitiff", cast.player, xp=2)
    with time_machine.travel(datetime(2026, 2, 10, tzinfo=UTC)):
        cast.award(kit, 3)
        edit_character(cast.storyteller, kit, {"humanity": 5}, reason="Frenzy")
    then, before = (
        Api(cast.player).get(f"characters/{kit.pk}/?as_of={x}T00:00Z")
        for x in ("2026-02-01", "2026-01-01")
    )
    assert (then.json()["humanity"], then.json()["xp"]["earned"], before.status_code) == (7, 2, 404)
    page = signed_in(cast.player).get(cast.url("sheet", kit.pk), {"as_of": "2026-02-01"})
    assert 'data-xp="available">2<' in page.text
