"""Renews the pictures in docs/images from a fresh demo. It needs Chromium and the dev packages."""

import io
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, ViewportSize, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
PHONE = ViewportSize(width=360, height=700)  # the manual is mostly read on one
GAP = 12
COLOURS = 96


@contextmanager
def demo() -> Iterator[str]:
    """Its address. The data is in a folder that is thrown away."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "manage.py", "demo", f"--port={port}", "--workers=1"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, cwd=ROOT, env=os.environ | {"SENESCHAL_HOME": home}) as server,
    ):
        try:
            wait_for(server, port)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.5)
    sys.exit("The demo did not start.")


class Phone:
    """Somebody's phone, in the demo's first chronicle."""

    def __init__(self, browser: Browser, site: str, seat: str) -> None:
        self.page = browser.new_page(viewport=PHONE, locale="en-GB", timezone_id="Europe/Vienna")
        self.page.goto(site)
        self.page.get_by_role("button", name=seat, exact=True).first.click()
        self.page.wait_for_url("**/c/*/")
        self.home = self.page.url

    def id_of(self, route: str, name: str) -> str:
        listed = self.page.request.get(self.home.replace("/c/", "/api/v1/chronicles/") + route)
        return next(x["id"] for x in listed.json()["results"] if x["name"] == name)

    def picture(self, path: str) -> Image.Image:
        reply = self.page.goto(self.home + path)
        if not (reply and reply.ok):
            sys.exit(f"The demo has no page at {path}.")
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")


def save(name: str, *pictures: Image.Image) -> None:
    """Side by side, and in few colours so that the file is small."""
    step = PHONE["width"] + GAP
    row = Image.new("RGB", (step * len(pictures) - GAP, PHONE["height"]), "#332d2f")
    for place, picture in enumerate(pictures):
        row.paste(picture, (step * place, 0))
    small = row.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    small.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def main() -> None:
    with demo() as site, sync_playwright() as playwright:
        chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server"])
        player = Phone(browser, site, "Player")
        storyteller = Phone(browser, site, "Storyteller")
        isolde = player.id_of("characters/", "Isolde Varga")
        scene = storyteller.id_of("scenes/", "The Prince’s box")

        sheet = player.picture(f"characters/{isolde}/")
        learn = player.picture(f"characters/{isolde}/learn/?discipline=dominate")
        board = storyteller.picture(f"tonight/scenes/{scene}/")
        save("phones", sheet, learn, board, player.picture("court/"))
        save("board", board)
        save("requests", storyteller.picture("downtime/"))
        save("knows", storyteller.picture(f"characters/{isolde}/knows/"))


if __name__ == "__main__":
    main()
