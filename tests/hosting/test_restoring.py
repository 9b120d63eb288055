"""Real servers, each with two workers, on the suite's kind of database."""

import io
import re
import zipfile

import pytest

from tests.hosting.conftest import PASSWORD
from tests.hosting.visitor import Visitor
from tests.larp.processes import Server, running

pytestmark = pytest.mark.slow


def server_of(site):
    database = site.env.get("DATABASE_URL", "")
    site.home.mkdir(exist_ok=True)
    return Server(site.home, database, "--workers", "2", SENESCHAL_SECRET_KEY="")


def first_link(server):
    return re.search(r"/first/\w+/", server.output.read_text())[0]


def with_database(backup, content):
    with (
        zipfile.ZipFile(io.BytesIO(backup)) as sound,
        zipfile.ZipFile(out := io.BytesIO(), "w") as bad,
    ):
        bad.writestr("manifest.json", sound.read("manifest.json"))
        bad.writestr("database", content)
    return out.getvalue()


def test_a_site_is_restored_from_its_pages_and_moves_to_a_new_machine(install, tmp_path):
    with running(server_of(install())) as (old,), running(server_of(install())) as (new,):
        ada = Visitor(old.url)
        ada.begin(first_link(old))
        ada.found("Graz")
        assert "Checked" in ada.post("/site/backups/now/").text
        backup = ada.post(ada.backup_page("asked"), password=PASSWORD).content
        ada.found("Linz")

        assert "The backup is restored" in ada.restore("asked").text
        assert [ada.chronicles() for _worker in range(4)] == [["Graz"]] * 4
        kept = ada.post(ada.backup_page("before-restore"), password=PASSWORD).content

        files = {"file": with_database(backup, f"\\! touch {tmp_path}/ran\n" * 100)}
        failed = ada.after_restart(ada.post("/site/backups/restore/", files, password=PASSWORD))
        assert "was not restored" in failed.text
        assert ada.chronicles() == ["Graz"]
        assert not (tmp_path / "ran").exists()

        moved = Visitor(new.url)
        moved.get(link := f"{first_link(new)}restore/")
        assert moved.after_restart(moved.post(link, {"file": kept})).url.endswith("/sign-in/")
        moved.sign_in()
        assert moved.chronicles() == ["Graz", "Linz"]

        saved = moved.after_restart(moved.post("/site/address/", url=new.url, password=PASSWORD))
        assert f'value="{new.url}"' in saved.text
        assert f"{new.url}/sign-in/discord/return/" in moved.get("/site/discord/").text
