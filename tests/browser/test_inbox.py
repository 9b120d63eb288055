"""Headless Chromium has no push service, so a stand-in gives the page its subscription."""

import json

import pytest
from playwright.sync_api import expect

from chronicles.models import Device
from disciplines.services.actions import answer_action
from tests.browser.conftest import VENUE
from tests.cast import signed_in
from tests.disciplines.downtime import open_period, scheme
from tests.push import Phone

pytestmark = pytest.mark.slow
ENDPOINT = "https://fcm.googleapis.com/fcm/send/pia"
STAND_IN = """
const subscription = { endpoint: %(endpoint)s, toJSON: () => (%(whole)s), unsubscribe() {} };
Object.defineProperty(Notification, "permission", { value: "default" });
PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? subscription : null);
PushManager.prototype.subscribe = async () => {
  localStorage.subscribed = "yes";
  return subscription;
};
"""
IPHONE = """
delete window.PushManager;
navigator.standalone = false;
"""


def test_she_opens_an_answer_from_home_and_it_leaves(browse, cast):
    open_period(cast)
    answer_action(cast.storyteller, scheme(cast.vampire("Isolde", "ventrue", cast.player)), "Seen")
    page = browse(cast.player, phone=True)
    page.goto(cast.url("home"))
    page.get_by_role("button", name="The answer to").click()
    page.wait_for_url("**/actions/*/")
    page.goto(cast.url("home"))
    expect(page.get_by_text("New for you")).to_have_count(0)


def test_she_turns_push_on_and_off(browse, cast):
    page = browse(cast.player, phone=True, service_workers="allow")
    whole = {"endpoint": ENDPOINT, "keys": Phone(ENDPOINT).keys}
    page.add_init_script(STAND_IN % {"endpoint": json.dumps(ENDPOINT), "whole": json.dumps(whole)})
    page.goto("/account/mail/")
    page.get_by_role("button", name="Notify me on").click()
    expect(page.get_by_text("This device", exact=True)).to_be_visible()
    assert Device.objects.get().p256dh == whole["keys"]["p256dh"]
    page.get_by_role("button", name="Turn off").click()
    expect(page.get_by_role("button", name="Notify me on")).to_be_visible()
    assert not Device.objects.exists()


def test_a_phone_that_cannot_have_push_is_told_why(browse, cast, live_server, settings):
    iphone = browse(cast.player, phone=True, has_touch=True)
    iphone.add_init_script(IPHONE)
    iphone.goto("/account/mail/")
    expect(iphone.get_by_text("Add to Home Screen")).to_be_visible()

    settings.ALLOWED_HOSTS = ["*"]
    venue = live_server.url.replace("localhost", VENUE)
    name = settings.SESSION_COOKIE_NAME
    session = signed_in(cast.player).cookies[name].value
    iphone.context.add_cookies([{"name": name, "value": session, "url": venue}])
    iphone.goto(f"{venue}/account/mail/")
    expect(iphone.get_by_text("does not start with https")).to_be_visible()
