from chronicles.core.passwords import reset_path
from story.models import CalendarFeed
from story.services.feeds import open_feed


def test_a_password_reset_ends_her_calendar_address_and_nobody_elses(cast, client):
    open_feed(cast.player)
    kept = open_feed(cast.other)
    form = client.get(reset_path(cast.player.user)).url
    typed = dict.fromkeys(("new_password1", "new_password2"), "a long new passphrase")
    assert "your calendar has stopped" in client.post(form, typed, follow=True).text
    assert list(CalendarFeed.objects.all()) == [kept]
