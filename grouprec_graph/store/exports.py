"""A dataset as a folder of JSON lines, and back, exactly. `docs/graph.md` describes the format."""

import hashlib
import json
import operator
import secrets
import shutil
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from grouprec_graph.core import limits
from grouprec_graph.core.contents import FORMAT, Contents, Forgotten, Live, Pair, check_format
from grouprec_graph.core.errors import ConflictError, InputError, LimitError
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import NO_TIME, Ratings, Tables, Trust
from grouprec_graph.results import Evening

MANIFEST, DICTIONARY = "manifest.json", "dictionary.bin"
TABLES = tuple(
    f"{name}.jsonl"
    for name in ("users", "items", "ratings", "trust", "groups", "evenings", "forgotten")
)
_MARKS = "seen", "avoided_items", "avoided_tags"
_UNFINISHED = ".unfinished-export-"
Row = dict[str, Any]
_CHUNK = 100_000


def _left_over(folder: Path) -> list[Path]:
    """What an export that was cut off has left, with its hidden folder last."""
    hidden = list(folder.glob(f"{_UNFINISHED}*/"))
    moved = [path for name in (*TABLES, DICTIONARY) if (path := folder / name).is_file()]
    moving = any((one / MANIFEST).exists() for one in hidden) and not (folder / MANIFEST).exists()
    return moved * moving + hidden


def check_target(folder: Path) -> None:
    try:
        used = folder.exists() and (
            not folder.is_dir() or set(folder.iterdir()).difference(_left_over(folder))
        )
    except OSError as error:
        raise _unwritable(folder, error) from None
    if used:
        raise ConflictError(f"{folder} is in use. An export needs a new or empty folder.")


def _unwritable(folder: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write the export to {folder}: {error.strerror}.")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _given(**facts: Any) -> Row:
    return {name: fact for name, fact in facts.items() if fact}


def _rating_rows(tables: Tables) -> Iterator[Row]:
    for start in range(0, len(tables.ratings), _CHUNK):
        part = tables.ratings.take(np.arange(start, min(start + _CHUNK, len(tables.ratings))))
        columns = (column.tolist() for column in part.filled())
        for user, item, value, at, review, live in zip(*columns, strict=True):
            row = {"user": tables.users[user], "item": tables.items[item], "rating": value}
            if at != NO_TIME:
                row["time"] = at
            yield row | _given(review=review, live=live) if review or live else row


def _rows(contents: Contents) -> Iterator[Iterable[Row]]:
    """The rows of each of TABLES."""
    tables, live = contents.tables, contents.live
    asked: dict[str, dict[str, float]] = defaultdict(dict)
    for (user, other), weight in contents.requests.items():
        asked[user][other] = weight
    yield (
        {"user": user}
        | _given(
            **{name: getattr(tables, name).get(user) for name in _MARKS},
            token=contents.tokens.get(user),
            asked=asked.get(user),
            invited_to=contents.invitations.get(user),
            live=user in live.users,
        )
        for user in tables.users
    )
    yield (
        {"item": item, "title": tables.titles.get(item), "tags": tables.tags.get(item, ())}
        | _given(year=tables.years.get(item), links=tables.links.get(item), live=item in live.items)
        for item in tables.items
    )
    yield _rating_rows(tables)
    yield (
        {"truster": pair[0], "trustee": pair[1], "weight": weight} | _given(live=pair in live.trust)
        for pair, weight in tables.trust.by_ids(tables.users).items()
    )
    yield ({"group": name, "members": members} for name, members in tables.groups.items())
    yield (
        {"group": name, "item": one.item, "time": one.at, "served": one.served}
        for name, evenings in contents.history.items()
        for one in evenings
    )
    yield ({"hash": one} for one in sorted(contents.forgotten.hashes))


def write(contents: Contents, dataset: str, folder: Path) -> None:
    """The files are made in a hidden folder, read back, and moved up, with the manifest last."""
    work = folder / f"{_UNFINISHED}{secrets.token_hex(4)}"
    encode = json.JSONEncoder(ensure_ascii=False).encode
    try:
        for left in _left_over(folder):
            shutil.rmtree(left) if left.is_dir() else left.unlink()
        work.mkdir(parents=True)
        for name, rows in zip(TABLES, _rows(contents), strict=True):
            with (work / name).open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{encode(row)}\n" for row in rows)
        if contents.dictionary:
            (work / DICTIONARY).write_bytes(contents.dictionary)
        files = {path.name: _digest(path) for path in sorted(work.iterdir())}
        manifest = {"format": FORMAT, "dataset": dataset, "scale": list(contents.tables.scale)}
        manifest |= _given(source=contents.source) | {"sha256": files}
        (work / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        with _reading("Other Cypher has changed the dataset, and what it holds would not make"):
            _contents(work, manifest, ratings=False)  # those were checked as they were read
        for name in (*files, MANIFEST):
            (work / name).rename(folder / name)
    except OSError as error:
        raise _unwritable(folder, error) from None
    except TypeError as error:
        raise InputError(f"Other Cypher has changed the dataset: {error}.") from None
    finally:
        shutil.rmtree(work, ignore_errors=True)


@contextmanager
def _reading(subject: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{subject} a whole export: {error.filename}: {error.strerror}.") from None
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        cause = f"{type(error).__name__}: {error!s:.200}"
        raise InputError(f"{subject} a valid export: {cause}.") from None


def _manifest(folder: Path) -> Row:
    [manifest] = _lines(folder / MANIFEST, whole=True)
    check_format(f"The export in {folder}", manifest["format"])
    return manifest


def name_in(folder: Path) -> str:
    """The name that the dataset had."""
    with _reading(f"{folder} is not"):
        return clean_id(_manifest(folder)["dataset"])


def read(folder: Path) -> Contents:
    with _reading(f"{folder} is not"):
        manifest = _manifest(folder)
        for name in (*_tables(manifest), *{DICTIONARY} & manifest["sha256"].keys()):
            if _digest(folder / name) != manifest["sha256"][name]:
                raise InputError(f"{folder / name} was changed or cut short after the export.")
        return _contents(folder, manifest)


def _tables(manifest: Row) -> tuple[str, ...]:
    return TABLES[:-1] if manifest["format"] == 1 else TABLES


def _lines(path: Path, whole: bool = False) -> Iterator[Row]:
    with path.open("rb") as file:
        while line := (file.read if whole else file.readline)(limits.LINE_BYTES + 1):
            if len(line) > limits.LINE_BYTES:
                raise LimitError(f"{path} has a line of over {limits.LINE_BYTES:,} bytes.")
            yield json.loads(line)


def _text(value: Any) -> str:
    """Text that Neo4j can take. JSON also allows half a surrogate pair."""
    return str.encode(value).decode()


def _distinct(values: Any, clean: Callable[[Any], str]) -> list[str]:
    if not isinstance(values, list) or len(set(cleaned := list(map(clean, values)))) < len(values):
        raise ValueError("a list of distinct names is needed")
    return cleaned


def _by_id(rows: Iterable[Row], column: str) -> dict[str, Row]:
    listed = list(rows)
    ids = [row[column] for row in listed]
    if _distinct(ids, clean_id) != ids:
        raise ValueError(f"a {column}'s id is no text, or has space around it")
    return dict(sorted(zip(ids, listed, strict=True), key=operator.itemgetter(0)))


def _known(names: Any, among: Container[str]) -> tuple[str, ...]:
    if unknown := [name for name in _distinct(names, _text) if name not in among]:
        raise KeyError(unknown[0])
    return tuple(sorted(names))


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(_distinct(values, _text))


def _whole(value: Any) -> int:
    return int(np.int64(operator.index(value)))


def _weights(edges: Iterable[tuple[str, str, Any]], users: Container[str]) -> dict[Pair, float]:
    weights = {}
    for *pair, weight in edges:
        if not 0 <= weight <= 1 or (*pair,) in weights:
            raise ValueError("a trust edge is not valid")
        _known(pair, users)
        weights[pair[0], pair[1]] = float(weight)
    return weights


def _ratings(
    rows: Iterable[Row], users: Iterable[str], items: Iterable[str], scale: Scale
) -> Ratings:
    user_at, item_at = ({one: at for at, one in enumerate(ids)} for ids in (users, items))
    reviews: list[str | None] = []

    def rating(row: Row) -> tuple[int, int, float, int, bool]:
        reviews.append(_text(row["review"]) if "review" in row else None)
        ends = user_at[row["user"]], item_at[row["item"]]
        return *ends, row["rating"], row.get("time", NO_TIME), "live" in row

    rated = np.fromiter(map(rating, rows), "i4, i4, f8, i8, ?")
    user, item, value, time, live = (rated[f"f{at}"] for at in range(5))
    ratings = Ratings.joined([Ratings(user, item, value, time, reviews, live)])
    if (np.diff(ratings.pairs) <= 0).any():
        raise ValueError("pairs repeat or are out of order")
    if not ((scale.low <= value) & (value <= scale.high)).all():
        raise ValueError("a rating is outside the scale")
    return ratings


def _history(
    rows: Iterable[Row], groups: Iterable[str], users: Container[str], items: dict[str, Row]
) -> dict[str, list[Evening]]:
    history: dict[str, list[Evening]] = {name: [] for name in groups}
    for row in rows:
        served = {user: float(row["served"][user]) for user in _known([*row["served"]], users)}
        if not all(0 <= share <= 1 for share in served.values()):
            raise ValueError("an evening is not valid")
        title = items[row["item"]]["title"]
        history[row["group"]].append(Evening(row["item"], title, _whole(row["time"]), served))
    return {name: evenings for name, evenings in history.items() if evenings}


def _contents(folder: Path, manifest: Row, ratings: bool = True) -> Contents:
    rows: dict[str, Iterable[Row]] = defaultdict(tuple)
    rows |= {Path(name).stem: _lines(folder / name) for name in _tables(manifest)}
    users, items = _by_id(rows["users"], "user"), _by_id(rows["items"], "item")
    groups, scale = _by_id(rows["groups"], "group"), Scale(*manifest["scale"])

    def column(table: dict[str, Row], name: str, check: Callable[[Any], Any] = bool) -> Any:
        return {one: check(row[name]) for one, row in table.items() if row.get(name)}

    members = {name: list(_known(row["members"], users)) for name, row in groups.items()}
    limits.check("members", max(map(len, members.values()), default=0), limits.GROUP_SIZE)
    trust = [
        (row["truster"], row["trustee"], row["weight"], "live" in row) for row in rows["trust"]
    ]
    asked = column(users, "asked", dict.items).items()
    tables = Tables(
        list(users),
        list(items),
        _ratings(rows["ratings"] if ratings else (), users, items, scale),
        scale,
        Trust.of(list(users), _weights((edge[:3] for edge in trust), users)),
        column(items, "title", _text),
        column(items, "tags", _texts),
        members,
        years=column(items, "year", _whole),
        links=column(items, "links", _texts),
        seen=column(users, "seen", partial(_known, among=items)),
        avoided_items=column(users, "avoided_items", partial(_known, among=items)),
        avoided_tags=column(users, "avoided_tags", _texts),
    )
    return Contents(
        tables,
        _history(rows["evenings"], groups, users, items),
        (folder / DICTIONARY).read_bytes() if DICTIONARY in manifest["sha256"] else None,
        column(users, "token", _text),
        _weights(((user, *edge) for user, edges in asked for edge in edges), users),
        column(users, "invited_to", partial(_known, among=groups)),
        Live(
            frozenset(column(users, "live")),
            frozenset(column(items, "live")),
            frozenset(edge[:2] for edge in trust if edge[3]),
        ),
        Forgotten(frozenset(map(_hash, rows["forgotten"]))),
        _text(manifest["source"]) if "source" in manifest else None,
    )


def _hash(row: Row) -> str:
    return bytes.fromhex(row["hash"]).hex()
