from django.urls import reverse
from playwright.sync_api import expect

from hosting import backups
from tests.cast import Cast
from tests.hosting.conftest import PASSWORD, make_operator


def test_a_download_leaves_no_password_for_the_next_person(browse, settings, tmp_path):
    settings.HOME = tmp_path
    admin = Cast().admin
    make_operator(admin.user)
    backups.back_up_now(admin.user)
    page = browse(admin)
    page.goto(reverse("site-backups"))
    page.get_by_role("link", name="Asked for").click()
    password = page.get_by_label("Your password")
    password.fill("a slip")
    password.press("Enter")
    expect(page.get_by_text("not your password")).to_be_visible()
    password.fill(PASSWORD)
    with page.expect_download():
        page.get_by_role("button", name="Download").click()
    expect(password).to_have_value("")
    expect(page.get_by_text("not your password")).to_be_hidden()
