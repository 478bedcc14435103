"""Headless Chromium. As a script, it takes the screenshot in the docs:

python -m tests.service.browser docs/images/app.png
"""

import base64
import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from grouprec_graph import Database
from grouprec_graph.cli.demo import GROUP
from grouprec_graph.readers import read_files
from grouprec_graph.runtime.local_db import LocalServer
from grouprec_graph.runtime.local_db.files import default_cache
from tests.service.support import FILES, TOKEN, serving

SETTING = "GROUPREC_GRAPH_TEST_CHROMIUM"
NAMES = "chromium", "chromium-browser", "google-chrome"
DESKTOP, PHONE = {"width": 1180, "height": 780}, {"width": 360, "height": 780}
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


def find_chromium():
    return os.environ.get(SETTING) or next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        yield browser
        browser.close()


def link(client, token=TOKEN):
    return f"{client.base_url}#token={token}"


def photograph(database, target):
    """An evening of the demo's club: ana's desktop, beside ben's phone in the dark."""
    database.load(read_files(*FILES), "photograph")
    club, shots = database.open("photograph", in_memory=True), []
    first, second, *_ = (one.item for one in club.recommend(group=GROUP).items)
    for user in club.tonight(GROUP).present:
        club.vote(GROUP, user, first)
    club.vote(GROUP, "ben", second)
    club.vote(GROUP, "cleo", second, yes=False)
    with serving(club) as client, chromium() as browser:
        for user, size, scheme in ("ana", DESKTOP, "light"), ("ben", PHONE, "dark"):
            page = browser.new_page(viewport=size, color_scheme=scheme)
            page.goto(link(client, club.invite(user).token))
            expect(page.locator(".film").first).to_be_visible(timeout=120_000)
            shots.append(base64.b64encode(page.screenshot(animations="disabled")).decode())
            page.close()
        page = browser.new_page(viewport={"width": 1612, "height": 828})
        style = "margin:24px 0 0 24px;float:left;border-radius:20px;box-shadow:0 2px 14px #0004"
        images = (f'<img style="{style}" src="data:image/png;base64,{one}">' for one in shots)
        page.set_content(f'<body style="margin:0">{"".join(images)}')
        page.screenshot(path=target, omit_background=True)
    database.drop("photograph")


if __name__ == "__main__":
    os.environ["GROUPREC_GRAPH_CACHE"] = str(default_cache())
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home))
        try:
            at = server.start(download=True)
            with Database(at.uri, at.username, at.password, at.database) as opened:
                photograph(opened, sys.argv[1])
        finally:
            server.stop()
