import csv
import io
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from characters.models import Character, Entry
from characters.services import journal
from characters.services.awards import OPENING_XP, award_xp
from characters.services.sheets import edit_character
from chronicles.services.chronicles import change_chronicle
from chronicles.services.members import change_member
from disciplines.models import Drink, Request
from disciplines.services.corrections import reverse_entry
from disciplines.services.drinks import log_drink
from disciplines.services.learning import approve_learning, undo_learning
from disciplines.services.lessons import consent_to_teach
from tests.cast import Api, refusal_codes, signed_in, unguard_journal
from tests.disciplines.downtime import approve, buy, drink, learn


def findings(cast, query=""):
    return Api(cast.admin).get(f"audit/{query}").json()["findings"]


def codes(cast):
    return sorted(finding["code"] for finding in findings(cast))


@pytest.fixture
def taught(cast, isolde):
    """An honest first dot of Oblivion, with every kind of evidence."""
    teacher = cast.vampire("Mateo", "lasombra", cast.other, oblivion=1)
    drink(cast, isolde, teacher, "oblivion")
    request = learn(isolde, "oblivion", "shadow-cloak", teacher=teacher)
    return approve(cast, consent_to_teach(cast.other, request))


def test_an_honest_history_has_no_findings(cast, isolde, taught):
    undo_learning(cast.storyteller, approve(cast, learn(isolde, "dominate", "compel")), "A slip")
    change_chronicle(cast.admin, house_rules={"prices": {"out_of_clan": 9}, "monthly_xp_cap": 1})
    approve(cast, buy(isolde, "skill:brawl"))
    assert findings(cast) == []
    call_command("audit", str(cast.chronicle.pk), stdout=(printed := io.StringIO()))
    assert printed.getvalue().endswith("No findings.\n")


@pytest.mark.parametrize(
    ("tamper", "code"),
    [
        (lambda x: Entry.objects.filter(pk=x.entry_id).update(xp=-100), "price-mismatch"),
        (lambda x: Entry.objects.filter(kind="award").update(xp=100), "overspent"),
        (
            lambda x: Character.objects.filter(pk=x.character_id).update(clan="hecata"),
            "dots-unaccounted",
        ),
        (
            lambda x: Entry.objects.filter(kind="award").update(changes={"potency": [1, 1]}),
            "dots-unaccounted",
        ),
        (lambda x: Drink.objects.update(status="pending"), "missing-evidence"),
        (lambda x: Drink.objects.update(discipline="auspex"), "missing-evidence"),
        (lambda x: Request.objects.update(drink=None), "missing-evidence"),
        (lambda x: Request.objects.update(consented_by=None), "missing-evidence"),
        (lambda x: Request.objects.update(resonance="animal"), "missing-evidence"),
        (lambda x: Request.objects.update(period=None), "missing-evidence"),
        (lambda x: Request.objects.all().delete(), "missing-evidence"),
        (lambda x: Entry.objects.filter(pk=x.entry_id).update(facts={}), "missing-evidence"),
        (
            lambda x: Entry.objects.filter(pk=x.entry_id).update(by=x.character.player),
            "self-approved",
        ),
    ],
)
def test_tampering_is_found(cast, taught, tamper, code):
    unguard_journal()
    tamper(taught)
    assert [(x["code"], x["character"]) for x in findings(cast)] == [
        (code, str(taught.character_id))
    ]


def test_a_later_purchase_does_not_cover_a_tampered_dot(cast, isolde):
    Character.objects.filter(pk=isolde.pk).update(traits=isolde.traits | {"skill:brawl": 3})
    entry = approve(cast, buy(isolde, "skill:brawl")).entry
    (finding,) = findings(cast)
    assert (finding["code"], finding["entries"]) == ("dots-unaccounted", [str(entry.pk)])
    assert "Brawl 0 → 3" in finding["message"]


def test_a_refund_at_another_price_is_found(cast, taught):
    undo_learning(cast.storyteller, taught, "A slip")
    unguard_journal()
    Entry.objects.exclude(reverses=None).update(xp=900)
    assert codes(cast) == ["price-mismatch"]


def test_direct_edits_and_overruled_rules_are_listed(cast, isolde):
    edit_character(cast.storyteller, isolde, {"humanity": 6}, reason="Frenzy")
    approve(
        cast, learn(isolde, "celerity", "cats-grace", by=cast.storyteller, override="Off stage")
    )
    edit, overruled = findings(cast)
    assert (edit["code"], overruled["code"]) == ("override", "override")
    assert "Humanity 7 → 6" in edit["message"]
    assert "there was no drink" in overruled["message"]


def test_handing_a_character_off_or_adding_an_extra_to_an_award_hides_nothing(cast, period):
    own = cast.vampire("Ottilie", "toreador", cast.storyteller)
    extra = cast.vampire("Extra", "brujah")
    award_xp(cast.storyteller, [own.pk, extra.pk], 500, "Both of us")
    request = learn(own, "presence", "awe")
    edit_character(cast.storyteller, own, {"player": None})
    approve(cast, request)
    edit_character(cast.storyteller, own, {"player": cast.storyteller})
    assert codes(cast) == ["self-approved"] * 2


def test_deciding_for_ones_own_character_is_listed_but_a_bulk_award_is_not(cast, isolde):
    own = cast.vampire("Ottilie", "toreador", cast.storyteller)
    award_xp(cast.storyteller, [own.pk, isolde.pk], 500, "Everybody")
    assert codes(cast) == []
    approve_learning(
        cast.storyteller, learn(own, "presence", "awe"), override="Nobody else is here"
    )
    assert codes(cast) == ["override", "self-approved"]


def test_nobody_reviews_their_own_character_unnoticed(cast):
    own = cast.vampire("Ottilie", "toreador", cast.admin)
    award_xp(cast.admin, [own.pk], 5000, "I earned it")
    review = {"character": own, "finding": findings(cast)[0]["key"], "note": "Fine"}
    assert refusal_codes(Api(cast.admin).post("reviews/", **review)) == {"own-character"}
    assert "My own" in Api(cast.admin).post("reviews/", **review, override="Alone").json()["note"]


def test_an_overruled_donor_or_teacher_is_listed_and_kept_from_the_learner(cast, isolde):
    wolf = cast.creature("Ash", "werewolf", fields={"listed": True})
    log_drink(cast.storyteller, isolde, wolf, "oblivion", override="Secretly a wolf")
    request = learn(isolde, "oblivion", "shadow-cloak", teacher=wolf)
    approve(cast, consent_to_teach(cast.storyteller, request, override="Secretly a wolf"))
    assert codes(cast) == ["override"]
    page = cast.url("request", request.pk)
    assert signed_in(cast.storyteller).get(page).text.count("Secretly a wolf") == 2
    told = [signed_in(cast.player).get(x) for x in (page, cast.url("ledger", isolde.pk))]
    told += map(Api(cast.player).get, ("learning/", "drinks/", f"characters/{isolde.pk}/ledger/"))
    assert not any(x in y.text for x in ("Secretly", "donor-not", "not-qualified") for y in told)


def test_the_cap_is_the_one_that_stood_at_the_time(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player)
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": 5})
    cast.award(kit, 4, "Court")
    cast.award(kit, 2, "Costume", override="Worth it")
    change_chronicle(cast.admin, house_rules={"monthly_xp_cap": None})
    cast.award(kit, 9, "A poem")
    assert codes(cast) == ["over-cap", "override"]


def test_a_duplicate_award_is_corrected_by_reversing_it(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player)
    first = cast.award(kit, 3, "Court")
    second = cast.award(kit, 3, "court")
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        cast.award(kit, 3, "Court")
    (finding,) = findings(cast)
    assert (finding["code"], finding["entries"]) == (
        "duplicate-award",
        [str(first.pk), str(second.pk)],
    )
    reverse_entry(cast.admin, second, "Entered twice")
    assert findings(cast) == []


def test_older_books_are_judged_by_their_final_balance(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player)
    spend = journal.NewEntry(cast.admin, kit, "spend", "Auspex", xp=-600, facts=OPENING_XP)
    journal.write(cast.rules, spend)
    assert codes(cast) == ["overspent"]
    cast.award(kit, 6)
    assert codes(cast) == []


def test_a_reviewed_finding_leaves_the_first_page_and_keeps_its_note(cast, isolde):
    edit_character(cast.storyteller, isolde, {"humanity": 6}, reason="Frenzy")
    client = signed_in(cast.admin)
    key = findings(cast)[0]["key"]
    assert "Frenzy" in client.get(cast.url("audit")).text
    client.post(cast.url("review", isolde.pk), {"key": key, "note": "I was there"})
    assert "Frenzy" not in client.get(cast.url("audit")).text
    assert "I was there" in client.get(cast.url("audit"), {"show": "reviewed"}).text
    assert findings(cast, "?reviewed=false") == []
    assert (
        Api(cast.admin).post("reviews/", character=isolde, finding=key, note="Again").status_code
        == 409
    )
    call_command("audit", str(cast.chronicle.pk), "--unreviewed", stdout=io.StringIO())
    with pytest.raises(CommandError) as caught:
        call_command("audit", str(cast.chronicle.pk), stdout=io.StringIO())
    assert caught.value.returncode == 1


def test_a_finding_links_to_its_entry_however_old(cast, isolde):
    edit_character(cast.storyteller, isolde, {"humanity": 6}, reason="Frenzy")
    for n in range(55):
        cast.award(isolde, 1, f"Night {n}")
    (entry,) = findings(cast)[0]["entries"]
    page = signed_in(cast.admin).get(cast.url("ledger", isolde.pk), {"entry": entry})
    assert f'id="entry-{entry}"' in page.text


def test_an_auditor_reads_ledgers_and_evidence_and_nothing_more(cast, isolde):
    hidden = cast.vampire("Listener", "brujah", xp=5, celerity=1)
    edit_character(cast.storyteller, hidden, {"humanity": 2}, reason="Secretly")
    edit_character(cast.storyteller, isolde, {"humanity": 6}, reason="Frenzy")
    drink(cast, isolde, hidden, "celerity")
    bought = approve(cast, learn(isolde, "celerity", "cats-grace"))
    waiting = buy(isolde, "skill:brawl")
    change_member(cast.admin, cast.other, auditor=True)
    api = Api(cast.other)
    client = signed_in(cast.other)

    report = api.get("audit/")
    assert [x["code"] for x in report.json()["findings"]] == ["override"]
    for text in (report.text, client.get(cast.url("audit")).text):
        assert [x for x in ("Frenzy", "Humanity", "Listener") if x in text] == []
    evidence = client.get(cast.url("evidence", bought.entry_id), follow=True).text
    assert ("A drink from somebody" in evidence, "Listener" in evidence) == (True, False)
    key = report.json()["findings"][0]["key"]
    assert api.post("reviews/", character=isolde, finding=key, note="Fair").status_code == 201
    assert api.get(f"characters/{isolde.pk}/ledger/").status_code == 200
    assert set(api.get(f"characters/{isolde.pk}/").json()) == {"id", "name", "public_notes"}
    for path in (f"characters/{hidden.pk}/ledger/", f"learning/{waiting.pk}/"):
        assert api.get(path).status_code == 404
    assert api.post(f"entries/{bought.entry_id}/reverse/", reason="No").status_code == 403


def test_an_auditor_is_told_why_an_entry_is_missing_and_has_a_way_back(cast, isolde):
    edit_character(cast.storyteller, isolde, {"humanity": 6}, reason="Frenzy")
    change_member(cast.admin, cast.other, auditor=True)
    auditor = signed_in(cast.other)
    ledger = cast.url("ledger", isolde.pk)
    linked = {"entry": isolde.entries.get(reason="Frenzy").pk}
    page = auditor.get(ledger, linked).text
    assert "That entry moves no XP" in page
    assert f'href="{cast.url("audit")}"' in page
    assert "That entry" not in auditor.get(ledger).text
    own = signed_in(cast.player).get(ledger, linked).text
    assert ("That entry" in own, cast.url("audit") in own) == (False, False)
    assert "Player · Auditor" in auditor.get(cast.url("home")).text


def test_downloads_keep_a_formula_as_text(cast):
    sly = cast.vampire("=1+1", "caitiff", cast.player, xp=2.5)
    edit_character(cast.storyteller, sly, {"humanity": 6}, reason="Frenzy")
    found, balances = (
        list(csv.reader(io.StringIO(signed_in(cast.admin).get(cast.url(page), {"csv": 1}).text)))
        for page in ("audit", "balances")
    )
    assert found[1][:2] == ["override", "'=1+1"]
    assert balances[1] == ["'=1+1", "2.5", "0", "0", "2.5"]
