import pytest
from django.test import Client

from chronicles.services.members import change_member


@pytest.fixture
def club(cast):
    """Hana and Hugo have the safety duty."""
    cast.hana = change_member(cast.admin, cast.join("hana"), duties=["safety"])
    cast.hugo = change_member(cast.admin, cast.join("hugo"), duties=["safety"])
    return cast


def reset_with(link):
    """The browser that has used a reset link."""
    browser = Client()
    passwords = dict.fromkeys(("new_password1", "new_password2"), "a long new password")
    assert browser.post(browser.get(link).url, passwords).status_code == 302
    return browser
