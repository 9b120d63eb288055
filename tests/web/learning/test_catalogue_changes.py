"""A clan, Discipline or power that has been renamed or retired."""

from disciplines.services import drafts
from tests.cast import Api, refusal_codes, signed_in
from tests.disciplines.downtime import amend


def test_a_renamed_clan_has_its_new_name(cast, isolde):
    drafts.submit_draft(cast.player, drafts.start_draft(cast.player, "Cosima", "ventrue"))
    amend(cast, "clans", "ventrue", name="Blue Bloods")
    home = signed_in(cast.player).get(cast.url("home"))
    queue = signed_in(cast.storyteller).get(cast.url("downtime"), {"tab": "drafts"})
    for page in (home.text, queue.text):
        assert ("Blue Bloods" in page, "Ventrue" in page) == (True, False)


def test_a_retired_discipline_is_offered_to_nobody_new(cast, isolde):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    holder = cast.vampire("Prince", "ventrue", dominate=["compel"])
    amend(cast, "disciplines", "dominate", retired=True)
    for member, url in (
        (cast.player, cast.url("draft-dots", draft.pk) + "?step=powers"),
        (cast.player, cast.url("plan", isolde.pk)),
        (cast.storyteller, cast.url("new-character")),
    ):
        page = signed_in(member).get(url).text
        assert [x in page for x in ("Presence", "Dominate", "Mesmerize")] == [True, False, False]
    form = signed_in(cast.storyteller).get(cast.url("edit-character", holder.pk)).context["form"]
    assert (form["discipline:dominate"].value(), form["powers:dominate"].value()) == (1, ["compel"])


def test_a_ghoul_cannot_buy_a_power_of_a_retired_discipline(cast):
    ghoul = cast.creature("Hanne", "ghoul", player=cast.player, xp=20)
    amend(cast, "disciplines", "dominate", retired=True)
    answer = Api(cast.player).post("learning/", character=ghoul, power="compel")
    assert refusal_codes(answer) == {"retired"}


def test_a_draft_with_something_retired_takes_an_overruling(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    drafts.submit_draft(
        cast.player, drafts.revise_draft(cast.player, draft, {"discipline:auspex": 1})
    )
    amend(cast, "disciplines", "auspex", retired=True)
    amend(cast, "clans", "ventrue", retired=True)
    answer = Api(cast.storyteller).post(f"drafts/{draft.pk}/approve/")
    assert [x["code"] for x in answer.json()["refusals"]].count("retired") == 2
    assert refusal_codes(Api(cast.player).post("drafts/", name="Anna", clan="ventrue")) == {
        "retired"
    }
