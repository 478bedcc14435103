"""Headless Chromium. As a script, it takes the screenshot in the docs:

python -m tests.service.browser docs/images/console.png
"""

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
DESKTOP, PHONE = {"width": 1280, "height": 960}, {"width": 360, "height": 760}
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


def link(client):
    return f"{client.base_url}#token={TOKEN}"


def screenshot(target):
    """The demo in a Neo4j of its own, since the console offers no writes on files."""
    os.environ["GROUPREC_GRAPH_CACHE"] = str(default_cache())
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home))
        try:
            at = server.start(download=True)
            with Database(at.uri, at.username, at.password, at.database) as database:
                database.load(read_files(*FILES), "demo")
                with (
                    serving(database.open("demo", in_memory=True)) as client,
                    chromium() as browser,
                ):
                    page = browser.new_page(viewport=DESKTOP)
                    page.goto(link(client))
                    page.get_by_label("Saved group").select_option(GROUP)
                    expect(page.locator(".graph svg")).to_be_visible(timeout=120_000)
                    page.screenshot(path=target, animations="disabled")
        finally:
            server.stop()


if __name__ == "__main__":
    screenshot(sys.argv[1])
