from datetime import timedelta

from django.utils import timezone

from characters.models import News
from characters.services.games import schedule_game
from chronicles.models import Device, Message
from chronicles.services import channels
from disciplines.services import actions
from story.services.feeds import open_feed
from story.services.notices import write_notice
from tests.access.table import (
    ACCOUNTS,
    ADMIN,
    ANYBODY,
    MEMBERS,
    OWNER_ALONE,
    OWNERS_ONLY,
    STAFF,
    STORYTELLERS_ONLY,
    delete,
    get,
    post,
)
from tests.disciplines.downtime import open_period, scheme
from tests.push import Phone

FCM = "https://fcm.googleapis.com/fcm/send/"


def rows(world):
    staff = world.storyteller
    pia = world.player.user
    period = open_period(world)
    action = actions.answer_action(staff, scheme(world.hero), OWNERS_ONLY)
    answer = News.objects.get(kind=News.Kind.ANSWER, about=action.pk)
    write_notice(staff, {"characters": [world.hero.pk]}, text=OWNERS_ONLY, truth=STORYTELLERS_ONLY)
    day = timezone.localdate() + timedelta(9)
    schedule_game(staff, "Court", day, staff_notes=STORYTELLERS_ONLY)
    feed = open_feed(world.player)
    failed = Message.objects.create(
        channel=Message.Channel.MAIL,
        chronicle=world.chronicle,
        user=pia,
        due_at=None,
        failed_at=timezone.now(),
        failure="550 No such mailbox",
    )
    keys = Phone("").keys
    device = Device.objects.create(user=pia, endpoint=f"{FCM}pia", **keys)
    unsubscribe = channels.unsubscribe_link(pia).split("/")[-2]
    token = channels.confirmation_token(pia)
    her_account = "in 404 404 ok 404 404"
    her_link = "in refused refused ok refused refused"
    return [
        get("inbox", MEMBERS),
        post("read-inbox", MEMBERS, ids=str(answer.pk)),
        post("open-news", "in 404 refused ok refused refused", answer),
        get("api:inbox-list", MEMBERS),
        post("api:inbox-read", OWNER_ALONE, answer),
        get("period", STAFF, period),
        post("remind", STAFF, period),
        post("api:periods-remind", STAFF, period),
        get("subscribe", MEMBERS),
        post("subscribe", MEMBERS),
        post("revoke-feed", MEMBERS),
        get("calendar-feed", ANYBODY, feed.key),
        get("api:calendar", OWNER_ALONE),
        post("api:calendar", MEMBERS),
        delete("api:calendar", MEMBERS),
        get("undelivered", ADMIN),
        post("send-again", ADMIN, failed),
        post("send-all-again", ADMIN),
        post("discard-message", ADMIN, failed),
        get("api:undelivered-list", ADMIN),
        post("api:undelivered-send", ADMIN, failed),
        delete("api:undelivered-detail", ADMIN, failed),
        get("unsubscribe", ANYBODY, pia, unsubscribe),
        get("confirm-address", her_link, token),
        post("api:address-confirm", her_account, token=token),
        post("add-device", ACCOUNTS, endpoint=f"{FCM}new", **keys),
        post("remove-device", her_account, device),
        get("api:devices-list", ACCOUNTS),
        get("api:devices-key", ACCOUNTS),
        post("api:devices-list", ACCOUNTS, endpoint=f"{FCM}new", keys=keys),
        delete("api:devices-detail", her_account, device),
        # Mail is off unless it is set up.
        post("ask-to-confirm", "in" + " refused" * 5),
        post("api:address-ask", "in" + " 409" * 5),
    ]
