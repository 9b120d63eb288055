"""What a file or the books hold means the same, whatever language their writer reads."""

import pytest
from django.utils.timezone import localdate
from django.utils.translation import override

from characters.services.games import check_in, schedule_game
from chronicles.services.accounts import choose_language
from disciplines.queries.audit.report import audit
from tests.cast import Api, Cast
from tests.exchange.bring import SAMPLES, bring, ledger, plain, sample
from tests.pseudo import CODE, pseudo

pytestmark = pytest.mark.usefixtures("pseudo_language")


@pytest.mark.parametrize("name", ["foundry.json", "grapevine.gex", "progeny.json", "roster.csv"])
def test_an_import_gives_the_same_sheets_in_any_language(cast, name):
    content = (SAMPLES / name).read_bytes()
    english = bring(cast.storyteller, content)
    abroad = Cast()
    choose_language(abroad.storyteller.user, CODE)
    assert plain(bring(abroad.storyteller, content)) == plain(english)
    reasons = [
        sorted(x.chronicle.entries.exclude(xp=0).values_list("reason")) for x in (cast, abroad)
    ]
    assert reasons[0] == reasons[1]


def test_a_log_that_comes_again_in_another_language_adds_nothing(cast):
    dove = cast.vampire("Dove", "toreador")
    log = "Date,Character,XP\n2024-03-02,Dove,3\n2024-04-06,Dove,2\n"
    bring(cast.storyteller, log)
    choose_language(cast.storyteller.user, CODE)
    bring(cast.storyteller, log)
    reasons = [reason for *_rest, reason in ledger(cast.storyteller, {"id": dove.pk})]
    assert reasons == [pseudo("No reason was recorded")] * 2


@pytest.mark.parametrize(
    "path", ["exports/?file=roster.csv", "exports/?file=ledger.csv", "characters/{}/export/"]
)
def test_an_export_is_the_same_in_any_language_and_so_imports_again(cast, path):
    bring(cast.storyteller, sample("roster.csv"))
    (made,) = bring(cast.storyteller, sample("progeny.json"))["characters"]
    english = Api(cast.storyteller).get(path.format(made["id"]))
    assert english.status_code == 200
    choose_language(cast.storyteller.user, CODE)
    assert Api(cast.storyteller).get(path.format(made["id"])).getvalue() == english.getvalue()


def test_the_audit_finds_a_repeated_check_in_whatever_language_the_door_read(cast):
    dove = cast.vampire("Dove", "toreador", cast.player)
    game = schedule_game(cast.storyteller, "Elysium", localdate(timezone=cast.chronicle.zone), 300)
    with override(CODE):
        check_in(cast.storyteller, game, dove)
    cast.award(dove, 3, "Elysium")
    findings = audit(cast.chronicle, cast.chronicle.characters.all()).findings
    assert "duplicate-award" in [x.code for x in findings]
