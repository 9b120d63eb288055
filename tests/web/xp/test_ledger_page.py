"""What a ledger shows, to whom, and which buttons it and the sheet offer."""

import pytest

from characters.services.sheets import edit_character
from chronicles.services.members import change_member
from conflicts.services.status import set_status
from disciplines.services import drafts
from tests.cast import Api, signed_in
from tests.disciplines.downtime import approve, buy


def approved(cast, draft):
    drafts.submit_draft(cast.player, draft)
    return drafts.approve_draft(cast.storyteller, draft, override="As agreed")


@pytest.fixture
def rewritten(cast):
    """An edit and a purchase, then a rewrite that brings Larceny 3, then another edit."""
    lena = cast.vampire("Lena", "toreador", cast.player, xp=20)
    edit_character(cast.storyteller, lena, {"skill:melee": 1}, reason="Before")
    approve(cast, buy(lena, "skill:brawl"))
    rewrite = drafts.allow_rewrite(cast.storyteller, lena)
    drafts.revise_draft(cast.player, rewrite, {"skill:larceny": 3})
    approved(cast, rewrite)
    return edit_character(cast.storyteller, lena, {"skill:occult": 1}, reason="After")


def test_the_steps_of_making_a_character_are_one_row(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    for edits in ({"skill:brawl": 1}, {"skill:melee": 2}, {"skill:brawl": 3}, {"skill:melee": 0}):
        drafts.revise_draft(cast.player, draft, edits)
    page = signed_in(cast.player).get(cast.url("ledger", approved(cast, draft).pk))
    rows = [
        (reason, changes) for _line, reason, changes, _reversible in page.context["books"]["rows"]
    ]
    assert rows[:3] == [
        ("Starting XP", []),
        ("Approved for play", []),
        ("Starting dots", ["Brawl 0 → 3"]),
    ]
    assert [reason for reason, _changes in rows[3:]] == ["Created"]


def test_reverse_is_offered_only_where_it_can_succeed(cast, rewritten):
    page = signed_in(cast.admin).get(cast.url("ledger", rewritten.pk)).text
    offered = [x for x in rewritten.entries.all() if cast.url("reverse-entry", x.pk) in page]
    assert [x.reason for x in offered] == ["To start with", "After"]


def test_award_xp_is_offered_only_for_a_character_in_play(cast):
    living, dead = (cast.vampire(name, "toreador", cast.player) for name in ("Lena", "Mara"))
    set_status(cast.storyteller, dead, "dead")
    draft = drafts.start_draft(cast.player, "Cosima")
    staff = signed_in(cast.storyteller)
    pages = [staff.get(cast.url("sheet", x.pk)).text for x in (living, dead, draft)]
    assert ["Award XP" in page for page in pages] == [True, False, False]


def test_an_auditor_is_not_told_of_drafts(cast):
    draft = drafts.start_draft(cast.player, "Cosima")
    change_member(cast.admin, cast.other, auditor=True)
    auditor = signed_in(cast.other)
    for name in ("audit", "balances"):
        assert "Cosima" not in auditor.get(cast.url(name)).text
    assert "Cosima" not in Api(cast.other).get("audit/").text
    assert auditor.get(cast.url("ledger", draft.pk)).status_code == 404


def test_an_auditor_reads_what_xp_bought_and_not_a_rewrites_free_dots(cast, rewritten):
    change_member(cast.admin, cast.other, auditor=True)
    entry = rewritten.entries.get(kind="rewrite")
    for member, sees_dots in ((cast.other, False), (cast.player, True)):
        page = signed_in(member).get(cast.url("ledger", rewritten.pk)).text
        assert "Brawl 0 → 1" in page
        assert ("Larceny" in page) == sees_dots
        for path in (f"characters/{rewritten.pk}/ledger/", f"entries/{entry.pk}/"):
            reply = Api(member).get(path)
            assert (reply.status_code, "larceny" in reply.text) == (200, sees_dots)


@pytest.fixture
def marked(cast):
    """With reasons as the first release's imports stored them."""
    lena = cast.vampire("Lena", "toreador", cast.player)
    for reason in ("March game [ST]spied for Holt[/ST]",) * 2 + ("[st]paid by Holt",):
        cast.award(lena, 3, reason)
    change_member(cast.admin, cast.other, auditor=True)
    return lena


def test_storytellers_text_in_a_reason_is_for_storytellers_alone(cast, marked):
    def readings(member):
        browser = signed_in(member)
        api = Api(member)
        hers = f"characters/{marked.pk}"
        yield browser.get(cast.url("ledger", marked.pk))
        for path in (f"{hers}/ledger/", f"{hers}/journal/", "awards/", "exports/?file=ledger.csv"):
            yield api.get(path)
        if member != cast.other:
            yield browser.get(cast.url("check-sheet", marked.pk, "1-old"))
            yield api.get(f"paper/check/?character={marked.pk}&stamp=1-old")
            yield api.get(f"{hers}/export/")

    for member in (cast.player, cast.other, cast.storyteller):
        for reply in readings(member):
            text = reply.getvalue().decode()
            assert "March game" in text
            assert ("Holt" in text) == member.is_storyteller
            assert ("No reason was recorded" in text) != member.is_storyteller


def test_an_auditors_findings_quote_no_storytellers_text(cast, marked):
    def messages(member):
        return [x["message"] for x in Api(member).get("audit/").json()["findings"]]

    assert messages(cast.other) == ["3 XP for “March game” was awarded twice."]
    assert "spied for Holt" in messages(cast.admin)[0]
