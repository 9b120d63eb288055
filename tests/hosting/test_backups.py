import io
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from chronicles.core import mail
from chronicles.models import Message, User
from chronicles.services.accounts import first_account_path
from conflicts.services.night import end_night
from exchange.services import backup, kept_backups
from hosting import backups, restarts, restoring, status
from tests.cast import Cast
from tests.hosting.conftest import PASSWORD, make_operator
from tests.smtp import later

# A backup reads the database from outside, so it sees only what is committed.
committed = pytest.mark.django_db(transaction=True)


def occasions():
    return [x.occasion for x in reversed(kept_backups.listed())]


@committed
def test_they_are_made_at_a_start_with_news_daily_and_after_the_night(settings):
    cast = Cast()
    backups.back_up_if_due()
    settings.RUN = "a second start, with nothing new"
    backups.back_up_if_due()
    assert occasions() == ["start"]
    assert status.read().checked_name == kept_backups.newest().path.name

    cast.vampire("Isolde", "ventrue")
    backups.back_up_if_due()
    assert occasions() == ["start"]
    settings.RUN = "a third"
    backups.back_up_if_due()
    end_night(cast.admin)
    backups.back_up_if_due()
    backups.back_up_if_due()
    with later(hours=25):
        backups.back_up_if_due()
    assert occasions() == ["start", "start", "nights-end", "daily"]


@committed
def test_a_failure_is_on_her_home_alone_until_a_later_try_works(home, client):
    cast = Cast()
    hers = make_operator(cast.admin.user)
    (home / "backups").write_text("in the way")
    backups.back_up_if_due()
    assert "The last backup failed" in hers.get(cast.url("home")).text
    assert "The last try failed" in hers.get(reverse("site-health")).text
    client.force_login(cast.player.user)
    assert "backup" not in client.get(cast.url("home")).text

    (home / "backups").unlink()
    with later(minutes=11):
        backups.back_up_if_due()
    assert "backup failed" not in hers.get(cast.url("home")).text


@committed
def test_one_that_does_not_restore_is_a_failure_and_is_not_listed(operator, monkeypatch):
    def spoiling(copy):
        copy.write_bytes(b"nonsense" * 1000)
        return "digest"

    monkeypatch.setattr(backup, "_digest", spoiling)
    assert "backup failed" in operator.post(reverse("back-up"), follow=True).text
    assert (occasions(), status.read().checked_at) == ([], None)


@committed
def test_a_stick_gets_its_copy_when_it_is_plugged_in_again(operator, tmp_path):
    stick = tmp_path / "stick"
    chosen = {"folder": str(stick), "password": PASSWORD}
    assert "no such folder" in operator.post(reverse("second-folder"), chosen).text
    stick.mkdir()
    assert operator.post(reverse("second-folder"), chosen | {"password": "no"}).status_code == 400
    assert operator.post(reverse("second-folder"), chosen).status_code == 302
    stick.rmdir()
    backups.back_up_if_due()
    assert "not in your second folder" in operator.get(reverse("chronicles")).text
    stick.mkdir()
    backups.back_up_if_due()
    (copy,) = stick.glob("*/*.zip")
    assert copy.read_bytes() == kept_backups.newest().path.read_bytes()
    assert "second folder" not in operator.get(reverse("chronicles")).text


@committed
def test_a_stick_also_gets_those_that_it_missed(operator, tmp_path):
    backup.back_up(kept_backups.new_path(kept_backups.Occasion.RESTORE))
    operator.post(reverse("back-up"))
    (stick := tmp_path / "stick").mkdir()
    operator.post(reverse("second-folder"), {"folder": str(stick), "password": PASSWORD})
    copies = kept_backups.listed(next(stick.iterdir()))
    assert [x.occasion for x in copies] == ["asked", "before-restore"]


def test_thinning_keeps_days_weeks_months_and_what_is_not_routine(home):
    last = datetime(2026, 12, 20, tzinfo=UTC)
    days = [f"daily-{last - timedelta(n):{kept_backups.STAMP}}.zip" for n in range(500)]
    special = ["before-restore-20250101-000000-000000.zip", "my own copy.zip"]
    for name in days + special:
        (home / name).touch()
    kept_backups.thin(home)
    left = {x.name for x in home.iterdir()}
    assert left >= {*days[:7], days[7], days[28], "daily-20260131-000000-000000.zip", *special}
    assert len(left) == 7 + 4 + 11 + 2


def test_what_a_restore_replaced_outlasts_any_number_of_further_tries(home):
    tries = {home / f"before-restore-20270102-20{minute}00-000000.zip" for minute in range(10, 30)}
    for path in tries:
        path.touch()
    kept_backups.thin(home)
    assert set(home.iterdir()) == tries


def test_the_list_tells_the_time_as_her_club_does(db):
    hers = make_operator(Cast().admin.user)
    kept_backups.folder().mkdir()
    (kept_backups.folder() / "nights-end-20260102-233000-000000.zip").touch()
    assert "3 Jan 2026, 00:30 CET" in hers.get(reverse("site-backups")).text


def send_to_restore(operator, content):
    upload = {"file": SimpleUploadedFile("b.zip", content), "password": PASSWORD}
    return operator.post(reverse("restore-upload"), upload)


@committed
def test_damage_in_the_middle_is_refused_before_the_site_stops(operator, home):
    operator.post(reverse("back-up"))
    content = bytearray(kept_backups.newest().path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    assert "This backup is damaged" in send_to_restore(operator, bytes(content)).text
    assert (restarts.last_request(home), restoring.waiting_file().exists()) == ({}, False)


@committed
def test_one_that_a_mac_unpacked_and_packed_again_still_restores(operator):
    operator.post(reverse("back-up"))
    with (
        zipfile.ZipFile(kept_backups.newest().path) as sound,
        zipfile.ZipFile(file := io.BytesIO(), "w") as again,
    ):
        for name in sound.namelist():
            again.writestr(f"__MACOSX/asked 2/._{name}", "the Finder’s own")
            again.writestr(f"asked 2/{name}", sound.read(name))
    assert "Restoring the backup" in send_to_restore(operator, file.getvalue()).text
    backup.rehearse(restoring.waiting_file())


@committed
def test_downloading_and_restoring_take_her_password(operator, home):
    operator.post(reverse("back-up"))
    made = kept_backups.newest().path
    page = reverse("site-backup", args=[made.name])
    assert page in operator.get(reverse("site-backups")).text
    for asked in ({}, {"restore": "yes"}):
        assert "not your password" in operator.post(page, asked | {"password": "a guess"}).text
    upload = {"file": SimpleUploadedFile("b.zip", made.read_bytes()), "password": "a guess"}
    assert "not your password" in operator.post(reverse("restore-upload"), upload).text
    assert not restoring.waiting_file().exists()
    assert operator.post(page, {"password": PASSWORD}).content == made.read_bytes()
    assert operator.get(reverse("site-backup", args=[".."])).status_code == 404


@pytest.mark.parametrize("manifest", ["[]", '{"format": "seneschal-backup", "migrations": [1]}'])
def test_a_file_that_is_no_backup_stops_nothing(operator, home, manifest):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("manifest.json", manifest)
    assert "not a Seneschal backup" in send_to_restore(operator, file.getvalue()).text
    assert (restarts.last_request(home), restoring.waiting_file().exists()) == ({}, False)


def test_the_first_link_restores_nothing_once_the_site_has_begun(db, client):
    link = f"{first_account_path()}restore/"
    assert client.get(link).status_code == 200
    make_operator(User.objects.create(username="ada"))
    assert client.post(link, {"file": SimpleUploadedFile("b.zip", b"x")}).url == reverse("sign-in")


@pytest.mark.parametrize("by_command", [False, True])
def test_what_waited_in_a_restored_backup_is_neither_lost_nor_sent(db, monkeypatch, by_command):
    def bring_back_a_mail(path):
        mail.send("pia@example.org", "confirm", "/")

    if by_command:
        monkeypatch.setattr("larp.management.commands.restore.replace_data", bring_back_a_mail)
        call_command("restore", "backup.zip", "--replace")
    else:
        monkeypatch.setattr(restoring, "replace_data", bring_back_a_mail)
        restoring.restore_waiting()
    assert not Message.objects.waiting().exists()
    assert Message.objects.failed().get().can_be_resent
