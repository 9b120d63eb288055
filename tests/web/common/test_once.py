"""A double tap never does anything twice."""

import re
from pathlib import Path

from django.conf import settings

from tests.cast import Api, signed_in, xp_of


def test_a_repeated_key_gets_the_first_answer_and_another_body_409(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player)
    api = Api(cast.storyteller)
    body = {"characters": [kit], "amount": 1, "reason": "Court"}
    first, again = (api.post("awards/", key="k", **body) for _tap in range(2))
    assert (again.status_code, again.content, xp_of(kit)[0]) == (201, first.content, 1)
    assert api.post("awards/", key="k", **body | {"amount": 2}).status_code == 409
    assert Api(cast.admin).post("awards/", key="k", **body).json()["id"] != first.json()["id"]


def test_a_form_sent_twice_acts_once(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player)
    client = signed_in(cast.storyteller)
    url = cast.url("award")
    for visit in (1, 2):
        once = re.search(r'name="once" value="(\w+)"', client.get(url).text)[1]
        form = {"once": once, "characters": kit.pk, "amount": 1, "reason": "Court"}
        for _tap in range(2):
            client.post(
                url,
                "&".join(f"{k}={v}" for k, v in form.items()),
                "application/x-www-form-urlencoded",
            )
        assert xp_of(kit)[0] == visit


def test_an_earlier_refusal_that_is_still_unread_does_not_make_a_tap_count_twice(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player)
    client = signed_in(cast.player)

    def tap(once, step):
        form = {"once": once, "tracker": "hunger", "step": step}
        reply = client.post(cast.url("night-tracker", kit.pk), form, headers={"X-Tap": "yes"})
        return "X-Refused" in reply

    refusals = [tap("a", -1), tap("b", -1), tap("c", 1), tap("c", 1)]
    kit.refresh_from_db()
    assert (refusals, kit.counters(cast.rules)["hunger"]) == ([False, True, False, False], 1)


def test_every_form_that_posts_carries_its_token():
    for template in Path(settings.ASSETS, "templates").rglob("*.html"):
        for form in re.findall(r'<form[^>]*method="post".*?</form>', template.read_text(), re.S):
            assert re.search(r"{% (once|csrf_token|include|partial) ", form), template.name


def test_a_repeat_does_not_bring_a_revoked_token_back(cast):
    api = Api(cast.player)
    path = "/api/v1/tokens/"
    made = api.post(path, key="k", name="bot").json()
    assert api.post(path, key="k", name="bot").json() == made
    assert api.post(path, key="k", name="other").status_code == 409
    api.send("DELETE", f"{path}{made['id']}/")
    assert api.post(path, key="k", name="bot").status_code == 409
    bot = {"Authorization": f"Token {made['key']}"}
    assert api.client.get(path, headers=bot).status_code == 401


def test_null_for_an_optional_field_is_the_same_as_leaving_it_out(cast):
    made = Api(cast.storyteller).post("characters/", name="Anna", potency=None, skills=None)
    assert (made.status_code, made.json()["potency"]) == (201, 1)
