import pytest
from django.utils import timezone

from characters.services.sheets import edit_character
from chronicles.services.chronicles import change_chronicle
from disciplines.models import DowntimeAction
from disciplines.queries.budget import open_budgets
from disciplines.queries.casework import same_target
from disciplines.services.periods import change_period
from tests.cast import Api, refusal_codes, signed_in
from tests.disciplines.downtime import open_period
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty, export


@pytest.fixture
def period(court):
    return open_period(court, actions=3)


def act(who, text="I scheme", **plan):
    return Api(who.player).post("actions/", character=who, text=text, **plan)


def test_an_action_has_a_kind_from_the_chronicles_list_or_none(court, period):
    assert act(court.isolde).json()["kind"] == ""
    assert act(court.isolde, kind="feed").json()["kind"] == "Feed"
    change_chronicle(court.admin, {"action_kinds": ["Hunt"]})
    assert act(court.isolde, kind="feed").status_code == 400
    assert act(court.isolde, kind="Hunt").status_code == 201
    assert DowntimeAction.objects.count() == 3


def test_a_backgrounds_dots_are_used_once_in_a_period(court, period):
    edit_character(court.storyteller, court.isolde, {"background:resources": 3}, reason="Rich")
    first = act(court.isolde, backgrounds={"resources": 2}).json()
    assert refusal_codes(act(court.isolde, backgrounds={"resources": 2})) == {"background-spent"}
    assert act(court.isolde, backgrounds={"fame": 1}).status_code == 400
    assert act(court.isolde, backgrounds={"background:resources": 1}).status_code == 201
    Api(court.player).post(f"actions/{first['id']}/withdraw/")
    assert act(court.isolde, backgrounds={"resources": 2}).status_code == 201
    change_period(court.storyteller, period, closes_at=timezone.now())
    open_period(court)
    assert act(court.isolde, backgrounds={"resources": 3}).status_code == 201


def test_in_requiem_a_social_merit_is_spent(requiem):
    open_period(requiem)
    odile = requiem.vampire("Odile", "mekhet", requiem.player)
    edit_character(requiem.storyteller, odile, {"merit:allies": 1, "merit:giant": 3}, reason="Had")
    assert act(odile, backgrounds={"giant": 1}).status_code == 400
    assert act(odile, backgrounds={"allies": 1}).json()["backgrounds"] == {"merit:allies": 1}


def test_a_target_is_never_told_even_as_a_helper(court, period):
    assert act(court.isolde, target=court.hidden).status_code == 404
    action = act(court.isolde, target=court.mateo, helpers=[court.mateo]).json()
    api = Api(court.other)
    assert api.get("actions/").json()["results"] == []
    assert api.get(f"actions/{action['id']}/comments/").status_code == 404
    (help,) = api.get("help/").json()["results"]
    assert help.keys() == {"id", "character", "asker", "kind", "text", "status"}
    assert api.get("search/?q=scheme").json()["results"] == []


def test_a_helper_agrees_for_one_action_which_comes_back_if_it_is_withdrawn(court, period):
    def left():
        return open_budgets(court.mateo)[0].left

    api = Api(court.other)
    draft = act(court.isolde, helpers=[court.mateo], draft=True).json()["id"]
    assert api.get("help/").json()["results"] == []
    (helper,) = Api(court.player).post(f"actions/{draft}/submit/").json()["helpers"]
    assert Api(court.player).post(f"help/{helper['id']}/agree/").status_code == 404
    for _twice in range(2):
        assert (api.post(f"help/{helper['id']}/agree/").json()["status"], left()) == ("agreed", 2)
    act(court.mateo), act(court.mateo)
    (second,) = act(court.isolde, helpers=[court.mateo]).json()["helpers"]
    assert refusal_codes(api.post(f"help/{second['id']}/agree/")) == {"no-actions-left"}
    Api(court.player).post(f"actions/{draft}/withdraw/")
    assert left() == 1
    Api(court.storyteller).post(
        f"actions/{DowntimeAction.objects.last().pk}/answer/", answer="Done"
    )
    assert api.post(f"help/{second['id']}/agree/").status_code == 409


def test_a_thread_passes_between_player_and_staff_with_notes_for_staff_alone(court, period):
    path = f"actions/{act(court.isolde).json()['id']}/"
    pia = Api(court.player)
    sam = Api(court.storyteller)
    sam.post(f"{path}comments/", text="She will fail", staff_only=True)
    assert (pia.get(path).json()["unread"], "assigned_to" in pia.get(path).json()) == (False, False)
    sam.post(f"{path}comments/", text="Whom do you send?")
    assert "A storyteller has written" in signed_in(court.player).get(court.url("home")).text
    assert pia.post(f"{path}comments/", text="Psst", staff_only=True).status_code == 403
    pia.post(f"{path}comments/", text="My ghoul")
    assert [x.get(path).json()["unread"] for x in (pia, sam)] == [False, True]
    assert "Replies to read" in signed_in(court.admin).get(court.url("home")).text
    threads = [
        [x["text"] for x in api.get(f"{path}comments/").json()["results"]] for api in (pia, sam)
    ]
    assert threads == [["Whom do you send?", "My ghoul"], ["She will fail", *threads[0]]]


def test_the_answer_page_shows_pools_other_actions_and_whoever_crosses_it(court, period):
    earlier = act(court.isolde, "I feed").json()["id"]
    mine = act(court.isolde, kind="Investigate", subject="The  Café").json()["id"]
    same = act(court.mateo, subject="the cafe").json()["id"]
    at_her = act(court.jenny, target=court.isolde).json()["id"]
    act(court.jenny, target=court.prince), act(court.mateo, subject="The café", draft=True)
    context = signed_in(court.storyteller).get(court.url("answer-action", mine)).context
    assert [str(x.pk) for x in context["rivals"]] == [same, at_her]
    assert [str(x.pk) for x in context["earlier"]] == [earlier]
    assert [x.name for x in context["pools"][0][0]] == ["Intelligence", "Investigation"]


def test_save_and_next_passes_over_what_is_anothers_or_waits_and_ends_at_the_release(court, period):
    first, assigned, asked, last = (act(x).json()["id"] for x in (court.isolde, court.mateo) * 2)
    api = Api(court.storyteller)
    client = signed_in(court.storyteller)
    assert api.post(f"actions/{assigned}/assign/", to=court.player).status_code == 400
    api.post(f"actions/{assigned}/assign/", to=court.admin)
    api.post(f"actions/{asked}/comments/", text="Where?")
    sent = {"answer": "It works", "hold": "on"}
    assert client.post(court.url("answer-action", last), sent).url == court.url(
        "answer-action", first
    )
    assert client.post(court.url("answer-action", first), sent).url == court.url("release-answers")


def test_an_unsent_actions_helpers_stay_out_of_the_export(court, period):
    act(court.isolde, helpers=[court.mateo], draft=True)
    file = export(court.admin)
    assert file["tables"]["disciplines.help"]["rows"] == []
    bring(empty(), file)


def test_an_answer_is_not_saved_over_a_message_that_came_meanwhile(court, period):
    action = act(court.isolde).json()["id"]
    shown = Api(court.storyteller).get(f"actions/{action}/").json()["shown"]
    Api(court.player).post(f"actions/{action}/comments/", text="I send my ghoul")
    reply = Api(court.storyteller).post(f"actions/{action}/answer/", answer="You die", shown=shown)
    assert (reply.status_code, "a new message from the player" in reply.text) == (409, True)


def test_targets_cross_when_one_is_the_other_in_fewer_words(court, period):
    holt, mister, _other = (
        DowntimeAction.objects.get(pk=act(court.isolde, subject=x).json()["id"])
        for x in ("Holt", "Mr. Holt", "Mr Holtby")
    )
    assert (same_target(holt), same_target(mister)) == ([mister], [holt])
