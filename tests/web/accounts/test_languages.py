"""Whose language a page, a reply, a mail or a PDF is in."""

import io
import re
from datetime import date

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import translation
from pypdf import PdfReader

from characters.models import News
from characters.services.games import schedule_game
from chronicles.models import Message, User
from chronicles.services.accounts import choose_language
from conflicts.services.scenes import start_scene
from disciplines.services import drafts
from story.services.notices import write_notice
from story.services.pings import send_word
from tests.cast import Api, signed_in
from tests.pseudo import ASKS, CODE, is_pseudo
from tests.smtp import give_addresses, later, turn_mail_on
from tests.untranslated import KnownNames

pytestmark = pytest.mark.usefixtures("pseudo_language")
LANGUAGE = "/api/v1/accounts/language/"
HTMX = {"HX-Request": "true"}


def language_of(reply):
    return re.search(r'<html lang="([^"]+)"', reply.text)[1]


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("pt-BR,pt;q=0.9,en;q=0.8", "pt-br"),
        ("pt-PT", "pt-br"),
        ("ja,pt;q=0.5", "pt-br"),
        ("en-US,en;q=0.9,pt;q=0.8", "en-gb"),
        ("ja", "en-gb"),
        ("../;;", "en-gb"),
    ],
)
def test_a_page_is_in_the_browsers_language(db, asked, given):
    assert language_of(Client().get("/sign-in/", headers={"Accept-Language": asked})) == given
    assert translation.get_language() == "en-gb"


def test_her_choice_wins_on_every_device_until_she_gives_it_up(cast):
    page = signed_in(cast.player).post("/account/language/", {"language": "pt-br"}, follow=True)
    assert "Português do Brasil (traduzido por um modelo de IA)" in page.text
    phone = signed_in(cast.player)
    assert language_of(phone.get("/account/", headers=ASKS)) == "pt-br"
    phone.post("/account/language/", {"language": ""})
    assert language_of(phone.get("/account/", headers=ASKS)) == CODE


def test_a_language_that_is_not_offered_is_refused(cast):
    page = signed_in(cast.player).post("/account/language/", {"language": "xx"}, follow=True)
    assert "does not speak that language" in page.text
    assert Api(cast.player).patch(LANGUAGE, language="xx").status_code == 400
    assert Api(cast.player).get(LANGUAGE).json() == {"language": ""}
    assert Api(cast.player).patch(LANGUAGE, language="pt-br").json() == {"language": "pt-br"}


def test_a_choice_that_is_no_longer_offered_gives_way_to_the_browsers(cast):
    User.objects.update(language="de", browser_language="de")
    assert User.objects.get(handle="pia").message_language == "en-gb"
    assert language_of(signed_in(cast.player).get("/account/", headers=ASKS)) == CODE


def test_a_refusal_of_the_rulebook_is_translated_and_keeps_its_code(cast):
    def refusals():
        facts = {"character": dove, "discipline": "auspex", "power": "premonition"}
        return Api(cast.player).post("learning/", **facts).json()["refusals"]

    dove = cast.vampire("Dove", "toreador", cast.player)
    english = refusals()
    choose_language(cast.player.user, CODE)
    hers = refusals()
    assert [x["code"] for x in hers] == [x["code"] for x in english] != []
    assert all(is_pseudo(x["message"]) for x in hers)


def test_mail_is_in_its_readers_language_and_not_its_senders(cast, settings):
    turn_mail_on(settings)
    give_addresses()
    signed_in(cast.player).get("/account/", headers=ASKS)
    write_notice(cast.storyteller, {"everyone": True}, text="The Prince is dead")
    with later(hours=1):
        list(send_word())
    subjects = dict(Message.objects.values_list("user__handle", "subject"))
    assert is_pseudo(subjects["pia"])
    assert not is_pseudo(subjects["otto"])


def test_news_of_a_game_is_in_its_readers_language_and_not_its_senders(cast):
    choose_language(cast.player.user, CODE)
    schedule_game(cast.storyteller, "Elysium", date(2099, 1, 1))
    texts = dict(News.objects.values_list("member", "text"))
    assert is_pseudo(texts[cast.player.pk])
    assert texts[cast.other.pk] == "New game: Elysium, Thursday 1 January 2099"


def test_a_poll_or_a_program_does_not_change_the_language_of_her_mail(cast):
    browser = signed_in(cast.player)
    browser.get("/account/", headers=ASKS)
    browser.get(cast.url("tonight"), headers=HTMX | {"Accept-Language": "en"})
    Api(cast.player).client.get(LANGUAGE, headers={"Accept-Language": "en"})
    browser.get("/account/", headers={"Accept-Language": "*"})
    assert User.objects.get(handle="pia").message_language == CODE


def test_a_draft_sent_back_in_one_language_is_unchanged_in_another(cast):
    draft = drafts.submit_draft(cast.player, drafts.start_draft(cast.player, "Cosima", "ventrue"))
    with translation.override(CODE):
        drafts.return_draft(cast.storyteller, draft, "Name a sire")
    assert Api(cast.storyteller).get(f"drafts/{draft.pk}/").json()["changes"] == []


@pytest.mark.slow
@pytest.mark.sqlite_only
@pytest.mark.parametrize("document", ["sheets", "cards", "badges", "court", "sign-in", "pack"])
def test_a_pdf_is_in_its_readers_language(cast, document):
    dove = cast.vampire("Dove", "toreador", cast.player, auspex=["heightened-senses"])
    choose_language(cast.storyteller.user, CODE)
    asked = {"document": document, "characters": dove.pk}
    reply = signed_in(cast.storyteller).get(cast.url("print"), asked)
    pdf = PdfReader(io.BytesIO(reply.getvalue()))
    text = " ".join(page.extract_text() for page in pdf.pages)
    assert is_pseudo(text.lower())
    assert KnownNames([]).untranslated_in(text) == {}


@pytest.mark.parametrize("page", ["sheet", "ledger", "offline-copy"])
def test_a_cached_page_is_not_served_in_another_language(cast, page):
    dove = cast.vampire("Dove", "toreador", cast.player, xp=5)
    if page == "offline-copy":
        url = reverse(page, args=[cast.player.user_id])
    else:
        url = cast.url(page, dove.pk)
    browser = signed_in(cast.player)
    hers = browser.get(url, headers=ASKS).text
    assert is_pseudo(hers)
    assert not is_pseudo(browser.get(url).text)


def test_an_open_panel_is_redrawn_when_the_language_changes(cast, django_assert_num_queries):
    def poll(headers):
        nonlocal url
        reply = browser.get(url, headers=HTMX | headers)
        if reply.status_code == 200:
            url = re.search(r'hx-get="([^"]+seen=\w+)"', reply.text)[1]
        return reply

    start_scene(cast.storyteller, "Elysium", [cast.vampire("Dove", "toreador", cast.player)])
    browser = signed_in(cast.player)
    url = cast.url("tonight")
    poll({})
    assert poll({}).status_code == 204
    assert is_pseudo(poll(ASKS).text)
    with django_assert_num_queries(1):
        assert poll(ASKS).status_code == 204
    choose_language(cast.player.user, "en-gb")
    assert "Health" in poll(ASKS).text
