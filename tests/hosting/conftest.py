import pytest
from django.test import Client

from chronicles.models import User

PASSWORD = "a long passphrase"


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    settings.GIVEN = {}
    return settings.HOME


def make_operator(user):
    user.runs_site = True
    user.set_password(PASSWORD)
    user.save()
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def operator(db):
    """Her browser."""
    return make_operator(User.objects.create(username="ada"))
