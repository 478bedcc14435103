"""The app's screens in headless Chromium: from opening an address until it shows all its data."""

from collections import defaultdict
from dataclasses import replace
from statistics import median

import pandas as pd
from playwright.sync_api import Page

from benchmarks.common import database, header, row
from benchmarks.scale import generated
from benchmarks.service import TOKEN, service
from benchmarks.starting import MOVIELENS, padded_titles
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers import read_files, read_movielens
from tests.service.browser import PHONE, chromium
from tests.service.support import FILES

NAME, VISITS, CATALOG = "bench-app", 3, 90_000
SCREENS = {  # the address, and what shows that it is complete
    "Tonight": ("tonight?group=club", ".film"),
    "Why": ("tonight?group=club&why={item}", "dialog[open] p"),
    "A group": ("groups?name=club", "#history"),
    "Me: ratings": ("me?user={user}&tab=ratings", "main li"),
    "Me: the quiz": ("me?user={user}&tab=start", "main h2"),
    "Club": ("club", "main li"),
}
_READY = """shown => document.querySelector(shown)
    && !document.querySelector('.loading, [aria-busy=true]') && performance.now()"""


def _large() -> Tables:
    titles = pd.DataFrame({"item": range(CATALOG), "title": padded_titles(CATALOG).values()})
    ratings = generated(2_000_000)
    titles.to_csv(items := ratings.with_name("titles.csv"), index=False)
    return read_files(ratings, items=items)


def _visit(page: Page, address: str, shown: str) -> float:
    page.goto(address, wait_until="commit")
    return float(page.wait_for_function(_READY, arg=shown).json_value())


def main() -> None:
    """Each visit follows a vote, since the first answer after a write is the slowest."""
    datasets = {"The demo": read_files(*FILES[:3]), "MovieLens small": read_movielens(MOVIELENS)}
    times: dict[str, list[float]] = defaultdict(list)
    for data in (*datasets.values(), _large()):
        database().load(replace(data, groups={"club": data.users[1:4]}), NAME)
        club, user = database().open(NAME), data.users[1]
        item = club.recommend(group="club").items[0].item
        tokens = {"host": TOKEN, "member": club.invite(user).token}
        with service("--dataset", NAME) as (port, _), chromium() as browser:
            site = f"http://127.0.0.1:{port}/"
            for role, token in tokens.items():
                _visit(page := browser.new_page(viewport=PHONE), f"{site}#token={token}", ".film")
                for screen, (address, shown) in SCREENS.items():
                    if (role, screen) == ("member", "Club"):
                        continue
                    at, visits = f"{site}#/{address.format(item=item, user=user)}", []
                    for turn in range(VISITS):
                        page.goto("about:blank")
                        club.vote("club", user, item, yes=bool(turn % 2))
                        visits.append(_visit(page, at, shown))
                    times[f"{screen}, {role}"].append(median(visits))
                page.close()
        database().drop(NAME)

    header("ms", *datasets, f"2,000,000 ratings, {CATALOG:,} titles")
    for label, each in times.items():
        row(label, *each)
