"""A whole chronicle, out and in again."""

import dataclasses
import gzip
import json
import re
from contextlib import suppress
from datetime import date
from uuid import uuid4

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from characters.models import Character
from characters.services import claims, games
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict, Refused
from chronicles.models import Member
from chronicles.services.catalogue import add_listing
from chronicles.services.chronicles import change_chronicle, create_chronicle
from conflicts.queries.lineup import Side
from conflicts.services import activations, clashes, combat, conditions, effects, scenes
from conflicts.services.status import set_status
from demo.history import play
from disciplines.models import Draft
from disciplines.queries.audit.report import audit
from disciplines.services import actions, drinks, learning
from disciplines.services.corrections import reverse_entry, review_finding
from exchange.queries.archive import LEFT_OUT, path_to_chronicle, tables
from exchange.reading import limits
from rulebook.learning.prices import Purchase
from rulebook.play.clash import Basis
from tests.access import conflicts as night
from tests.access.table import World
from tests.cast import Api, Cast, account
from tests.exchange.bring import FROZEN, bring, refusal, send, xp
from tests.exchange.test_limits import ODD, places

AN_ID = re.compile("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
LISTS = ("characters", "awards", "learning", "drinks", "periods", "games", "actions", "powers")
LISTS += ("scenes", "effects", "clashes", "groups", "boons", "door-notes")
LISTS += ("notices", "plots", "help")
TEXT = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), max_size=12)


def export(member):
    return Api(member).get("exports/").json()


def empty(ruleset="lotn", founder="zed"):
    user = account(founder, may_create_chronicles=True)
    return create_chronicle(user, name="Elsewhere", ruleset=ruleset, time_zone="UTC")


def anonymous(value):
    return AN_ID.sub("id", json.dumps(value, sort_keys=True))


def findings(admin):
    found = audit(admin.chronicle, admin.chronicle.characters.all()).findings
    return sorted((x.character.name, x.key, x.message, x.review and x.review.note) for x in found)


def seen(admin):
    """What the API shows, in any order. Accounts do not travel, so neither do usernames."""
    api = Api(admin)
    shown = {}
    for name in LISTS:
        rows = []
        url = f"{name}/"
        while url:
            page = api.get(url).json()
            rows += [
                x | dict.fromkeys(("player", "ownership", "awaits", "version"))
                for x in page["results"]
            ]
            url = page["next"] and page["next"].removeprefix("http://testserver")
        shown[name] = sorted(map(anonymous, rows))
    shown["journals"] = sorted(  # a rewrite has the name of its original
        (x.name, anonymous(api.get(f"characters/{x.pk}/journal/").json()))
        for x in admin.chronicle.characters.all()
    )
    return shown, findings(admin)


def assert_moves_whole(admin):
    file = export(admin)
    target = empty(admin.chronicle.ruleset)
    bring(target, file)
    target.refresh_from_db()
    assert seen(target) == seen(admin)
    for part in dataclasses.fields(admin.rules):
        assert getattr(target.rules, part.name) == getattr(admin.rules, part.name)
    again = export(target)
    for label, table in file["tables"].items():
        theirs = [anonymous(row) for row in again["tables"][label]["rows"]]
        ours = [anonymous(row) for row in table["rows"]]
        if label in ("chronicles.member", "chronicles.logline"):  # which gain the importer's
            assert set(ours) <= set(theirs)
        else:
            assert sorted(ours) == sorted(theirs), label
    assert not set(AN_ID.findall(json.dumps(file))) & set(AN_ID.findall(json.dumps(again)))


def test_every_model_is_exported_or_deliberately_left_out():
    ours = [x for x in apps.get_models(True) if not x.__module__.startswith("django.contrib")]
    assert {x._meta.label_lower for x in ours} == tables().keys() | LEFT_OUT.keys()
    for model in tables().values():
        assert path_to_chronicle(model)
        links = [x.related_model for x in model._meta.concrete_fields if x.is_relation]
        outside = {x._meta.label_lower for x in links} - tables().keys()
        assert outside <= {"chronicles.chronicle", "chronicles.user"}, model


def test_the_demo_moves_whole_with_what_was_reviewed(db):
    admin = play("lotn").admin
    first = audit(admin.chronicle, admin.chronicle.characters.all()).findings[0]
    review_finding(admin, first.character, first.key, "Looked into")
    assert "Looked into" in str(findings(admin))
    assert_moves_whole(admin)


def test_a_night_in_full_swing_moves_whole(db):
    world = World()
    night.rows(world)
    assert_moves_whole(world.admin)


def acts(cast, who, other, text, amount):
    admin = cast.admin
    skill = Purchase("skill:occult")
    request = who.requests.last()
    entry = who.entries.last()
    return [
        lambda: cast.award(who, amount / 100, text, override="So be it"),
        lambda: reverse_entry(admin, entry, text, "So be it"),
        lambda: edit_character(admin, who, {"humanity": amount % 10, "notes": text}, reason=text),
        lambda: learning.log_learning(admin, who, skill, override=text),
        lambda: request and learning.approve_learning(admin, request, text),
        lambda: request and learning.undo_learning(admin, request, text),
        lambda: drinks.log_drink(admin, who, other),
        lambda: games.check_in(admin, games.schedule_game(admin, text, date(2025, 1, 1), 50), who),
        lambda: effects.add_effect(admin, who, user=other, name=text, duration="week"),
        lambda: conditions.add_condition(admin, who, "prone"),
        lambda: clashes.call_clash(admin, [Side(x, basis=Basis(dots=2)) for x in (who, other)]),
        lambda: combat.set_order(admin, scenes.start_scene(admin, text, [who]), {who: 4}),
        lambda: activations.use_power(admin, who, "feral-whispers", [other], override=text),
        lambda: add_listing(admin, "clans", {"name": f"Clan {amount}", "notes": text}),
        lambda: change_chronicle(admin, house_rules={"prices": {"skill": abs(amount) / 100}}),
    ]


def test_export_then_import_is_the_identity(db):
    steps = st.tuples(st.integers(0, 14), st.booleans(), TEXT, st.integers(-900, 3000))

    @settings(max_examples=8, phases=[Phase.generate])
    @given(st.sampled_from(["lotn", "requiem"]), TEXT, st.lists(steps, min_size=10, max_size=25))
    def moves(ruleset, name, script):
        with transaction.atomic():
            cast = Cast(ruleset)
            ann = cast.vampire(
                f"Ann {name}", "gangrel", cast.player, xp=20, animalism=["feral-whispers"]
            )
            pair = [ann, cast.vampire("Bob", "ventrue", cast.admin)]
            for act, first, text, amount in script:
                with suppress(Refused, Conflict, ValidationError):
                    acts(cast, pair[first], pair[not first], text, amount)[act]()
            assert_moves_whole(cast.admin)
            transaction.set_rollback(True)

    moves()


@pytest.fixture
def file(cast):
    ann = cast.vampire("Ann", "brujah", cast.player, xp=20, potence=["prowess"])
    request = learning.log_learning(cast.admin, ann, Purchase("skill:occult"), override="Yes")
    learning.approve_learning(cast.admin, request, "Yes")
    return export(cast.admin)


def test_the_first_releases_exports_still_open(db):
    target = empty()
    whole = bring(target, (FROZEN / "chronicle-1.json").read_bytes())["characters"][0]
    (alone,) = bring(empty(), (FROZEN / "character-1.json").read_bytes())["characters"]
    for isolde in (whole, alone):
        assert (isolde["name"], isolde["powers"]) == ("Isolde", ["compel"])
        assert (isolde["skills"], xp(isolde)) == ({"occult": 1}, (50, 47))
    assert Api(target).get("scenes/").json()["results"]
    assert [note for *_finding, note in findings(target)] == ["Agreed"]


def test_it_imports_once_and_a_dry_run_not_at_all(cast, file):
    target = empty()
    assert bring(target, file, dry_run=True)["characters"][0]["name"] == "Ann"
    assert (target.chronicle.characters.count(), target.chronicle.members.count()) == (0, 1)
    assert [bring(x, file)["new_characters"] for x in (target, target, cast.admin)] == [1, 0, 0]
    assert Character.objects.count() == 2


def test_no_account_but_the_importers_is_attached(cast, file):
    bring(target := empty(founder="ada"), file)
    members = target.chronicle.members
    assert {str(x) for x in members.all()} == {"ada", "sam", "pia", "otto"}
    assert list(members.exclude(user=None)) == [target]
    assert Api(cast.player).get(f"/api/v1/chronicles/{target.chronicle_id}/").status_code == 404

    ann = target.chronicle.characters.get()
    pia = claims.accept_invite(cast.player.user, claims.invite(target, character=ann))
    assert list(pia.characters.all()) == [ann]


def test_a_file_cannot_point_at_another_chronicle(cast, file):
    theirs = cast.vampire("Secret", "ventrue")
    entries = file["tables"]["characters.entry"]
    entries["rows"][1][entries["columns"].index("character")] = str(theirs.pk)
    assert "row 2, column character" in refusal(empty(), file)
    file["tables"]["chronicles.member"]["columns"][1] = "user"
    assert "no column “user”" in refusal(empty(), file)
    assert (theirs.entries.count(), Member.objects.filter(user=cast.player.user).count()) == (1, 1)


def test_it_needs_an_admin_an_empty_chronicle_and_the_same_ruleset(cast, file):
    assert "Laws of the Night" in refusal(empty("requiem"), file)
    other = Cast()
    assert send(other.storyteller, file).status_code == 403
    other.vampire("Resident", "brujah")
    assert "goes into an empty one" in refusal(other.admin, file)


def test_an_export_holds_no_invite_code_and_no_unsent_action(cast):
    ann = cast.vampire("Ann", "brujah", cast.player)
    code = claims.invite(cast.admin).code
    actions.save_action(cast.player, ann, "Half a plot")
    text = json.dumps(export(cast.admin))
    assert ("Ann" in text, code in text, "Half a plot" in text) == (True, False, False)


def test_a_damaged_export_is_refused_or_reads_without_a_500(file):
    target = empty()

    @settings(max_examples=40)
    @given(st.data())
    def mangle(data):
        damaged = json.loads(json.dumps(file))
        filled = {k: x for k, x in damaged["tables"].items() if x["rows"]}
        parts = [damaged["chronicle"], *(x["rows"] for x in filled.values())]
        holder, key = data.draw(st.sampled_from([x for part in parts for x in places(part)]))
        holder[key] = data.draw(ODD)
        with transaction.atomic():
            status = send(target, damaged).status_code
            assert status == 400 or (status == 201 and seen(target))
            transaction.set_rollback(True)

    mangle()


@pytest.mark.parametrize(
    ("model", "column", "nothing", "place"),
    [("challenge", "attempt", {}, "a challenge"), ("contestant", "terms", [], "a clash")],
)
def test_an_export_that_lacks_what_a_page_needs_is_damaged(db, model, column, nothing, place):
    world = World()
    night.rows(world)
    file = export(world.admin)
    table = file["tables"][f"conflicts.{model}"]
    for row in table["rows"]:
        row[table["columns"].index(column)] = nothing
    assert refusal(empty(), file) == f"This export is damaged at {place}."


@pytest.mark.parametrize("ended", [5, {"no id": None}, {str(uuid4()): str(uuid4())}], ids=range(3))
def test_an_export_whose_death_could_not_be_undone_is_damaged(cast, ended):
    set_status(cast.storyteller, cast.vampire("Ann", "brujah"), "dead")
    file = export(cast.admin)
    table = file["tables"]["conflicts.statuschange"]
    table["rows"][0][table["columns"].index("ended_downtime")] = {"DowntimeAction": ended}
    assert refusal(empty(), file) == "This export is damaged at a death or a retirement."


def test_an_export_holds_no_unsent_form(cast):
    bring(cast.player, "Name,Auspex\nAnn,1")
    assert Draft.objects.update(typed="notes=Half+a+thought") == 1
    file = export(cast.admin)
    assert "Half+a+thought" not in json.dumps(file)
    bring(empty(), file)
    assert sorted(Draft.objects.values_list("typed", flat=True)) == ["", "notes=Half+a+thought"]


def test_an_effect_that_ends_centuries_from_now_moves_whole(cast):
    effects.add_effect(
        cast.admin, cast.vampire("Ann", "brujah"), name="Curse", duration="weeks:9999"
    )
    assert_moves_whole(cast.admin)


@pytest.mark.parametrize("year", ["0001", "9999"])
def test_a_date_at_the_calendars_edge_is_damage(file, year):
    entries = file["tables"]["characters.entry"]
    entries["rows"][0][entries["columns"].index("effective_at")] = f"{year}-01-01T00:00:00Z"
    assert "column effective_at" in refusal(empty(), file)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_command_reads_a_whole_chronicle_of_any_size(
    file, pack, tmp_path, monkeypatch, settings
):
    target = empty()
    path = tmp_path / "file"
    content = pack(json.dumps(file).encode())
    for limit in ("MAX_CHARACTERS", "MAX_ENTRIES", "MAX_VALUES", "MAX_UNPACKED"):
        monkeypatch.setattr(limits, limit, 0)
        assert "which is the limit" in refusal(target, content)
    settings.UPLOAD_MAX_SIZE = 500
    path.write_bytes(pack(b"Name,Auspex\nAnn,1"))
    with pytest.raises(CommandError, match="which is the limit"):
        call_command("import", str(target.chronicle_id), str(path))
    path.write_bytes(content)
    assert "New characters: 1" in call_command("import", str(target.chronicle_id), str(path))
