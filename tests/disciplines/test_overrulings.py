"""The audit lists what was overruled, whether or not it has reached a journal."""

from disciplines.queries.audit.report import audit, audited_by
from disciplines.services.actions import answer_action, save_action, submit_action
from disciplines.services.corrections import review_finding
from disciplines.services.drinks import log_drink
from disciplines.services.learning import reject_learning
from disciplines.services.lessons import consent_to_teach
from tests.cast import Api, signed_in
from tests.disciplines.downtime import approve, buy, learn, scheme


def findings(member):
    return [(x["code"], x["message"]) for x in Api(member).get("audit/").json()["findings"]]


def test_an_action_with_no_period_open_is_listed_and_can_be_reviewed(cast):
    isolde = cast.vampire("Isolde", "ventrue", cast.player)
    sam = cast.storyteller
    submit_action(sam, save_action(sam, isolde, "I spy"), "She was ill")
    message = "A downtime action breaks a rule (no downtime period is open): “She was ill”"
    assert findings(cast.admin) == [("override", message)]
    assert message in signed_in(cast.admin).get(cast.url("audit")).text
    (finding,) = audit(cast.chronicle, audited_by(cast.admin)).findings
    review_finding(cast.admin, isolde, finding.key, "Fair")
    assert message not in signed_in(cast.admin).get(cast.url("audit")).text


def test_answering_or_rejecting_for_ones_own_character_is_self_approved(cast, period):
    own = cast.vampire("Ottilie", "ventrue", cast.admin, xp=9)
    answer_action(cast.admin, scheme(own), "It works.", override="Alone")
    reject_learning(cast.admin, buy(own, "skill:brawl"), "No", "Alone")
    assert [code for code, _message in findings(cast.admin)] == ["self-approved", "override"] * 2


def test_a_drink_a_request_and_a_lesson_are_listed_until_the_dots_entry_is(cast, isolde, dario):
    sam = cast.storyteller
    auditor = cast.join("audrey", auditor=True)
    log_drink(sam, isolde, dario, "oblivion", override="Why one")
    options = {"teacher": dario, "resonance": "choleric", "by": sam, "override": "Why two"}
    request = consent_to_teach(sam, learn(isolde, "oblivion", "shadow-cloak", **options), "Why 3")
    listed = str(findings(cast.admin))
    assert all(why in listed for why in ("Why one", "Why two", "Why 3"))
    assert (len(findings(auditor)), "Why" in str(findings(auditor))) == (3, False)
    approve(cast, request)
    assert [code for code, _message in findings(cast.admin)] == ["override"]
