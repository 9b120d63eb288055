import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from characters.models import Character, Entry, Kind, Portrait
from characters.services import journal
from chronicles.core.errors import Conflict
from chronicles.models.watched import Change, public_key
from chronicles.services.chronicles import change_chronicle
from exchange.models import Import
from exchange.reading.values import Choices
from exchange.services import importing, pictures
from tests.cast import Api, Cast, account, race, signed_in, xp_of
from tests.exchange.bring import SAMPLES, bring, only, plain, refusal, sample, send, upload, xp
from tests.exchange.test_archive import empty

ROSTER = sample("roster.csv")


def test_a_dry_run_says_the_same_and_writes_nothing(requiem):
    previewed = bring(requiem.admin, ROSTER, dry_run=True)
    assert [x["id"] for x in previewed["characters"]] == [None, None]
    assert (Character.objects.count(), Import.objects.count()) == (0, 0)
    assert plain(bring(requiem.admin, ROSTER)) == plain(previewed)


@pytest.mark.parametrize("name", ["roster.csv", "progeny.json", "foundry.json", "grapevine.gex"])
def test_importing_twice_makes_no_duplicates(cast, name):
    first = bring(cast.admin, sample(name))
    count = Entry.objects.count()
    second = bring(cast.admin, sample(name))
    assert [x["id"] for x in second["characters"]] == [x["id"] for x in first["characters"]]
    assert Entry.objects.count() == count
    assert "differs" not in " ".join(second["warnings"])


@pytest.mark.django_db(transaction=True)
def test_two_people_importing_at_once_make_no_duplicates():
    cast = Cast("requiem")
    race(lambda: bring(cast.admin, ROSTER), lambda: bring(cast.storyteller, ROSTER))
    assert (Character.objects.count(), Import.objects.count()) == (2, 2)


def test_namesakes_stay_apart_and_a_repeated_row_counts_once(cast):
    for _twice in range(2):
        bring(cast.admin, "Name,Auspex\nAnn,1\nAnn,2\nAnn,1")
    assert sorted(x.sheet.dots("auspex") for x in Character.objects.all()) == [1, 2]


def test_a_failure_halfway_leaves_nothing(requiem, monkeypatch):
    def fail(model, rows):
        insert(model, rows)
        assert not model.objects.exclude(kind=Kind.OPENING).exists(), "the disk is full"

    insert = journal.insert
    monkeypatch.setattr(journal, "insert", fail)
    with pytest.raises(AssertionError, match="disk is full"):
        send(requiem.admin, ROSTER)
    assert not Character.objects.exists()


def test_a_match_is_left_alone_unless_replaced_while_provisional(cast):
    before, after = (f"Name,Auspex,XP earned,XP left\nAnn,{x}" for x in ("1,9,4", "2,20,5"))
    bring(cast.admin, before)
    ann, warnings = only(cast.admin, after)
    assert (ann["disciplines"], xp(ann), "differs" in warnings) == ({"auspex": 1}, (9, 4), True)
    ann, _warnings = only(cast.admin, after, replace=True)
    assert (ann["disciplines"], xp(ann)) == ({"auspex": 2}, (20, 5))
    Api(cast.admin).post("books/open/")
    assert only(cast.admin, before, replace=True)[0]["disciplines"] == {"auspex": 2}


def test_until_the_books_are_opened_a_sheet_is_corrected_or_withdrawn_freely(cast):
    ann, bob = bring(cast.storyteller, "Name,Auspex\nAnn,1\nBob,1")["characters"]
    sam = Api(cast.storyteller)
    path = f"characters/{ann['id']}/"
    assert sam.patch(path, disciplines={"auspex": 2}).status_code == 200
    assert sam.post("books/withdraw/", characters=[bob["id"]]).json() == {"characters": 1}
    assert [x["name"] for x in sam.get("books/").json()["results"]] == ["Ann"]
    assert set(Entry.objects.values_list("kind", flat=True)) == {Kind.OPENING}

    assert sam.post("books/open/").status_code == 403
    assert Api(cast.admin).post("books/open/").json() == {"characters": 1}
    assert sam.patch(path, disciplines={"auspex": 3}).status_code == 400  # it needs a reason now
    assert sam.post("books/withdraw/", characters=[ann["id"]]).status_code == 409
    assert only(cast.admin, "Name,Auspex\nBob,2")[0]["id"] != bob["id"]


def audited(cast):
    return [(x["code"], x["message"]) for x in Api(cast.admin).get("audit/").json()["findings"]]


def test_the_audit_starts_clean_or_says_what_does_not_add_up(cast):
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": 1})
    for name in ("roster.csv", "log.csv", "progeny.json", "foundry.json", "grapevine.gex"):
        bring(cast.admin, sample(name))
    assert audited(cast) == []
    ann, warnings = only(cast.admin, "Name,XP earned,XP spent\nAnn,10,12.5")
    assert "2.5 XP more is spent than was earned" in warnings
    assert [(code, "2.5 XP below" in text) for code, text in audited(cast)] == [("overspent", True)]
    Api(cast.admin).post("books/withdraw/", characters=[ann["id"]])
    assert audited(cast) == []


def test_once_the_books_are_open_a_log_is_no_way_round_the_audit(cast):
    cast.vampire("Ann", "brujah", cast.storyteller)
    bring(cast.storyteller, "Date,Name,XP\n2025-01-01,Ann,50")
    assert [code for code, _text in audited(cast)] == ["self-approved"]


def test_a_players_file_is_a_draft_of_their_own(cast):
    secret = cast.vampire("Žofia Łaska", "ventrue")
    file = sample("progeny.json").replace('"player": ""', '"player": "otto"')
    zofia, warnings = only(cast.player, file)
    assert (zofia["status"], zofia["player"], zofia["listed"]) == ("draft", "pia", False)
    assert zofia["id"] != str(secret.pk)
    assert "Already here" not in warnings
    assert Character.objects.get(pk=zofia["id"]).draft.purchases == []


@pytest.mark.parametrize("name", ["roster.csv", "log.csv"])
def test_a_player_brings_no_roster_and_no_log(requiem, name):
    requiem.vampire("Mirela Voss", "gangrel", requiem.player)
    assert send(requiem.player, sample(name)).status_code == 403
    assert Entry.objects.count() == 1


def test_earlier_imports_are_listed_for_those_who_may_see_them(cast):
    staffs = bring(cast.admin, ROSTER)
    own = bring(cast.player, sample("progeny.json"))

    def listed(member):
        return {x["id"] for x in Api(member).get("imports/").json()["results"]}

    assert listed(cast.storyteller) == {staffs["id"], own["id"]}
    assert (listed(cast.player), listed(cast.other)) == ({own["id"]}, set())


def test_the_page_imports_only_what_it_has_previewed(requiem):
    client = signed_in(requiem.storyteller)
    url = client.post(requiem.url("files"), {"file": upload(ROSTER)}).url
    assert signed_in(requiem.admin).get(url).status_code == 404
    shown = client.get(url).context
    form = {f"column:{x.key}": "" for x, _label in shown["columns"]}
    form["column:L"] = "storyteller_notes"
    again = client.post(url, form | {"confirm": shown["seal"]})
    assert not Character.objects.exists()
    assert client.post(url, form | {"confirm": again.context["seal"]}).status_code == 302
    assert Character.objects.get(clan="daeva").storyteller_notes == "The Choir"
    assert bytes(Import.objects.get().content) == b""


def test_the_command(requiem):
    def run(name, *flags):
        return call_command("import", str(requiem.chronicle.pk), str(SAMPLES / name), *flags)

    with pytest.raises(CommandError, match="no character is called “Søren"):
        run("log.csv")
    with pytest.raises(CommandError, match="No such file"):
        run("absent.csv")
    assert "Nothing was written" in run("roster.csv", "--dry-run")
    assert not Character.objects.exists()
    assert "New characters: 2" in run("roster.csv", "--column", "Coterie=skip")
    assert Character.objects.get(clan="daeva").storyteller_notes == ""
    with pytest.raises(CommandError, match="no chronicle"):
        call_command("import", "nonsense", "x.csv")


def test_the_preview_takes_no_receipt_and_a_double_tap_imports_once(requiem):
    member = requiem.storyteller
    client = signed_in(member)
    url = client.post(requiem.url("files"), {"file": upload(ROSTER)}).url
    page = client.get(url)
    held = Import.objects.get()
    assert 'name="once"' not in page.text.partition("<main")[2].partition("</main>")[0]
    form = {f"column:{x.key}": "" for x, _label in page.context["columns"]}
    first, second = (client.post(url, form | {"confirm": page.context["seal"]}) for _ in range(2))
    assert first.url == second.url
    assert client.get(first.url).context["record"].new_characters == 2
    with pytest.raises(Conflict):  # a tap that found the file waiting, then waited for the lock
        importing.import_held(member, held, importing.start_reading(member, Choices()))
    assert (Import.objects.count(), Character.objects.count()) == (1, 2)


def test_what_a_mended_file_cannot_change_is_named(cast):
    file = "Name,Auspex,Player,Notes,In play\nAnn,1,,Tall,active"
    bring(cast.admin, file)
    assert "differs" not in only(cast.admin, file)[1]
    mended = file.replace(",Tall,active", "pia,Short,dead")
    assert "changes: player, status, notes." in only(cast.admin, mended, replace=True)[1]


def test_a_choice_for_a_column_that_is_not_there_is_refused(requiem):
    cause = refusal(requiem.admin, ROSTER, columns='{"Cotterie": "storyteller_notes"}')
    assert "no column “Cotterie”" in cause


def test_paper_says_how_to_print_a_roster_that_named_no_players(cast):
    bring(cast.admin, "Name,Auspex\nAnn,1")
    api = Api(cast.admin)
    api.post("books/open/")
    assert "Everyone active" in api.get("paper/?document=sheets").text
    assert api.get("paper/?document=sheets&who=everyone").status_code == 200
    assert "Tick who should get a slip" in api.get("paper/?document=slips").text


def test_the_command_is_the_named_members_act_or_else_the_first_admins(cast, tmp_path):
    def run(name, *flags):
        (file := tmp_path / name).write_text(f"Name,Auspex\n{name},1")
        call_command("import", str(cast.chronicle.pk), str(file), *flags)
        character = Character.objects.get(name=name)
        return Import.objects.get(name=name).by, character.entries.get().by, character.status

    assert run("Ann") == (cast.admin, cast.admin, "active")
    assert run("Bob", "--as-user", "Sam") == (cast.storyteller, cast.storyteller, "active")
    assert run("Cy", "--as-user", "pia") == (cast.player, cast.player, "draft")
    for name in (account("stranger").username, "nobody", ""):
        with pytest.raises(CommandError, match="not a member"):
            run("Di", "--as-user", name)


def test_withdrawing_a_character_has_live_screens_look_again(cast):
    ann, _warnings = only(cast.admin, "Name,Player,Auspex\nAnn,pia,1")
    Api(cast.admin).post("books/withdraw/", characters=[ann["id"]])
    assert {ann["id"], public_key(ann["id"])} <= set(Change.objects.latest("id").keys.split())


UNSURE = "Name,XP,XP spent\nAnn,30,20"


def test_the_page_imports_nothing_until_its_questions_are_answered(cast):
    client = signed_in(cast.admin)
    url = client.post(cast.url("files"), {"file": upload(UNSURE)}).url
    page = client.get(url)
    assert ('name="answer:bare-xp"' in page.text, 'name="confirm"' in page.text) == (True, False)
    client.post(url, {"confirm": page.context["seal"]})
    assert not Character.objects.exists()
    answer = {"answer:bare-xp": "available"}
    seal = client.post(url, answer).context["seal"]
    assert client.post(url, answer | {"confirm": seal}).status_code == 302
    assert xp_of(Character.objects.get())[0] == 50


def test_the_command_prints_its_questions_and_takes_their_answers(cast, tmp_path, capsys):
    (file := tmp_path / "roster.csv").write_text(UNSURE)
    command = "import", str(cast.chronicle.pk), str(file)
    with pytest.raises(CommandError, match="Nothing was written"):
        call_command(*command, "--answer", "bare-xp=nonsense")
    assert "--answer bare-xp=available  What is left" in capsys.readouterr().out
    assert "New characters: 1" in call_command(*command, "--answer", "bare-xp=available")
    assert xp_of(Character.objects.get())[0] == 50


def test_the_oldest_waiting_files_make_room_for_a_new_one(cast, monkeypatch):
    monkeypatch.setattr(importing, "MAX_WAITING", 25)
    for member in (cast.admin, cast.player, cast.other):
        importing.hold_for_preview(member, "file", b"x" * 10)
    assert {x.by for x in Import.objects.all()} == {cast.player, cast.other}


@pytest.mark.parametrize("file", ["character", "chronicle"])
def test_a_files_portraits_are_decoded_before_the_chronicle_is_locked(db, monkeypatch, file):
    def checked(content):
        depths.append(len(connection.atomic_blocks))
        return content

    admin = empty()
    depths = []
    content = (SAMPLES.parents[1] / "releases" / "bf95406" / f"{file}.json").read_bytes()
    given = json.loads(content) | ({"portrait": "abcd"} if file == "character" else {})
    monkeypatch.setattr(pictures, "checked", checked)
    reading = importing.start_reading(admin, Choices())
    importing.import_file(admin, "file", json.dumps(given).encode(), reading)
    assert set(depths) == {len(connection.atomic_blocks)}
    assert Portrait.objects.exists()
