"""A page that is sent after what it showed has changed."""

from datetime import timedelta

from django.utils import timezone

from chronicles.services.chronicles import change_chronicle
from disciplines.queries.budget import open_budgets
from disciplines.services import drafts
from disciplines.services.actions import answer_action
from disciplines.services.drinks import confirm_drink, log_drink
from disciplines.services.periods import grant_allowance
from tests.cast import Api, signed_in
from tests.disciplines.downtime import buy, drink, scheme, shown_on, status_of


def test_a_draft_that_has_changed_is_not_approved_or_discarded(cast):
    draft = drafts.submit_draft(cast.player, drafts.start_draft(cast.player, "Cosima", "ventrue"))
    client = signed_in(cast.storyteller)
    api = Api(cast.storyteller)
    path = f"drafts/{draft.pk}/"
    page = cast.url("draft", draft.pk)
    decide = cast.url("decide-draft", draft.pk)
    form = {"shown": shown_on(client, page), "override": "As it is", "next": page}
    read = api.get(path).json()["shown"]
    drafts.return_draft(cast.player, draft)
    drafts.revise_draft(cast.player, draft, {"attribute:wits": 5})
    drafts.submit_draft(cast.player, draft)
    for do in ("approve", "discard"):
        answer = client.post(decide, form | {"do": do}, follow=True)
        assert "You saw: Wits 1. Now: Wits 5." in answer.text
    assert api.post(path + "approve/", shown=read, override="As it is").status_code == 409
    assert status_of(draft) == ["submitted"]
    read = api.get(path).json()["shown"]
    assert api.post(path + "approve/", shown=read, override="Yes").json()["status"] == "active"


def test_a_second_learn_tab_does_not_buy_the_next_dot(cast, isolde):
    client = signed_in(cast.player)
    url = cast.url("learn", isolde.pk) + "?discipline=fortitude"
    form = {"shown": shown_on(client, url), "trait": "discipline:fortitude"}
    form["resonance"] = cast.rules.disciplines["fortitude"].resonance
    first, second = [x.slug for x in cast.rules.powers_of("fortitude") if x.level == 1][:2]
    assert client.post(url, form | {"power": first}).status_code == 302
    answer = client.post(url, form | {"power": second})
    assert "You saw: Fortitude 1, 5 XP. Now: Fortitude 2, 10 XP." in answer.text
    assert isolde.requests.count() == 1


def test_a_trait_is_bought_at_the_rating_that_was_shown_in_play_and_in_a_draft(cast, isolde):
    client = signed_in(cast.player)
    for character in (isolde, drafts.start_draft(cast.player, "Cosima", "ventrue")):
        url = cast.url("spend", character.pk) + "?kind=skill"
        form = {"shown": shown_on(client, url, 'value="skill:brawl"'), "trait": "skill:brawl"}
        assert client.post(url, form).status_code == 302
        assert "Now: Brawl 2, 6 XP." in client.post(url, form).text


def test_a_new_ritual_of_any_level_and_a_new_merit_match_what_their_form_showed(cast, period):
    mage = cast.vampire("Ambrose", "tremere", cast.player, xp=50, blood_sorcery=3)
    client = signed_in(cast.player)
    for kind in ("ritual", "merit"):
        url = cast.url("spend", mage.pk) + f"?kind={kind}"
        form = {
            "shown": shown_on(client, url, f'name="trait" value="{kind}"'),
            "trait": kind,
            "name": "Ward",
            "level": 3,
        }
        assert client.post(url, form).status_code == 302


def test_a_program_is_refused_a_price_that_has_changed_since_its_offer(cast, isolde):
    api = Api(cast.player)
    offers = api.get(f"offers/?character={isolde.pk}").json()["results"]
    shown = next(x["shown"] for x in offers if x["name"] == "Dominate")
    change_chronicle(cast.admin, house_rules={"prices": {"in_clan": 8}})
    dot = {"discipline": "dominate", "power": "compel", "resonance": "phlegmatic"}
    answer = api.post("learning/", character=isolde, shown=shown, **dot)
    assert (answer.status_code, "Now: Dominate 1, 8 XP." in answer.json()["detail"]) == (409, True)


def test_overruling_covers_only_the_obstacles_that_were_shown(cast):
    own = cast.vampire("Ottilie", "ventrue", cast.storyteller)
    cast.award(own, 3, override="Nobody else is here")
    request = buy(own, "skill:brawl")
    client = signed_in(cast.storyteller)
    page = cast.url("request", request.pk)
    form = {"shown": shown_on(client, page), "do": "approve", "override": "Alone", "next": page}
    cast.award(own, -3, override="A fine")
    answer = client.post(cast.url("decide-request", request.pk), form, follow=True)
    assert ("has changed since" in answer.text, status_of(request)) == (True, ["pending"])
    client.post(cast.url("decide-request", request.pk), form | {"shown": shown_on(client, page)})
    assert status_of(request) == ["approved"]


def test_a_drink_is_decided_as_it_was_shown(cast, isolde, dario):
    drunk = log_drink(cast.player, isolde, dario)
    client = signed_in(cast.storyteller)
    page = cast.url("character-downtime", isolde.pk)
    decide = cast.url("decide-drink", drunk.pk)
    form = {"shown": shown_on(client, page), "next": page}
    drink(cast, isolde, dario)
    assert "donor: 1." in client.post(decide, form | {"do": "confirm"}, follow=True).text
    confirm_drink(cast.other, drunk)
    assert "Now: Confirmed" in client.post(decide, form | {"do": "withdraw"}, follow=True).text
    assert status_of(drunk) == ["confirmed"]


def test_any_storyteller_amends_a_held_answer_but_never_one_unseen(cast, isolde):
    action = scheme(isolde)
    client = signed_in(cast.admin)
    url = cast.url("answer-action", action.pk)
    form = {"shown": shown_on(client, url), "answer": "He bites.", "hold": "on"}
    answer_action(cast.storyteller, action, "He saw you.", hold=True)
    page = client.post(url, form).text
    assert all(x in page for x in ("has changed since", "He saw you.", "He bites."))
    assert client.post(url, form | {"shown": shown_on(client, url)}).status_code == 302
    action.refresh_from_db()
    assert (action.answer, action.status, action.decided_by) == ("He bites.", "held", cast.admin)


def test_release_sends_the_answers_that_the_list_showed(cast, isolde, dario):
    def held(character):
        return answer_action(cast.storyteller, scheme(character), "He saw you.", hold=True)

    hers = held(isolde)
    his = held(dario)
    client = signed_in(cast.storyteller)
    page = (release := cast.url("release-answers")) + "?q=isol"
    assert page in client.get(cast.url("downtime") + "?tab=actions&q=isol").text
    assert "Send 1 saved answer<" in client.get(page).text
    form = {"shown": shown_on(client, page), "q": "isol"}
    later = held(isolde)
    client.post(release, form)
    assert status_of(hers, later, his) == ["held"] * 3
    client.post(release, form | {"shown": shown_on(client, page)})
    assert status_of(hers, later, his) == ["answered", "answered", "held"]
    assert Api(cast.admin).post("actions/release/", characters=[isolde]).json()["released"] == 0


def test_a_later_deadline_and_extra_actions_leave_each_other_alone(cast, isolde, period):
    def allowed():
        return [(x.total, x.closes_at > period.closes_at) for x in open_budgets(isolde)]

    grant_allowance(cast.storyteller, period, isolde, 2)
    client = signed_in(cast.storyteller)
    url = cast.url("period", period.pk)
    later = timezone.localtime(period.closes_at + timedelta(days=2)).strftime("%Y-%m-%dT%H:%M")
    form = {"allow": "", "allow-character": isolde.pk, "allow-closes_at": later}
    old = {"shown": shown_on(client, url), "character": isolde.pk}
    client.post(url, form | old)
    assert allowed() == [(5, True)]
    Api(cast.admin).post(f"periods/{period.pk}/allowances/", character=isolde, extra_actions=1)
    client.post(cast.url("end-allowance", period.pk), old)
    assert allowed() == [(4, True)]
    client.post(cast.url("end-allowance", period.pk), old | {"shown": shown_on(client, url)})
    assert allowed() == [(3, False)]


def test_a_program_does_not_overwrite_a_draft_action_unseen(cast, isolde):
    api = Api(cast.player)
    made = api.post("actions/", character=isolde, text="I spy", draft=True).json()
    path = f"actions/{made['id']}/"
    assert api.patch(path, text="I wait", shown=made["shown"]).status_code == 200
    assert api.patch(path, text="I run", shown=made["shown"]).status_code == 409
