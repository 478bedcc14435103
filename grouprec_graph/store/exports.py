"""A dataset as a folder of JSON lines, and back, exactly. `docs/graph.md` describes the format."""

import hashlib
import json
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from grouprec_graph.core import limits
from grouprec_graph.core.contents import FORMAT, Contents, check_format
from grouprec_graph.core.errors import ConflictError, InputError, LimitError
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import NO_TIME, Ratings, Tables, Trust
from grouprec_graph.results import Evening

MANIFEST, DICTIONARY = "manifest.json", "dictionary.bin"
TABLES = tuple(
    f"{name}.jsonl" for name in ("users", "items", "ratings", "trust", "groups", "evenings")
)
Row = dict[str, Any]
_CHUNK = 100_000


def check_target(folder: Path) -> None:
    try:
        used = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    except OSError as error:
        raise _unwritable(folder, error) from None
    if used:
        raise ConflictError(f"{folder} is in use. An export needs a new or empty folder.")


def _unwritable(folder: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write the export to {folder}: {error.strerror}.")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _rating_rows(tables: Tables) -> Iterator[Row]:
    for start in range(0, len(tables.ratings), _CHUNK):
        part = tables.ratings.take(np.arange(start, min(start + _CHUNK, len(tables.ratings))))
        times = repeat(NO_TIME) if part.time is None else part.time.tolist()
        columns = part.user.tolist(), part.item.tolist(), part.value.tolist()
        for user, item, value, at, text in zip(
            *columns, times, part.review or repeat(None), strict=False
        ):
            row = {"user": tables.users[user], "item": tables.items[item], "rating": value}
            yield row | ({} if at == NO_TIME else {"time": at}) | ({"review": text} if text else {})


def _rows(contents: Contents) -> Iterator[Iterable[Row]]:
    """The rows of each of TABLES."""
    tables, users, trust = contents.tables, contents.tables.users, contents.tables.trust
    yield ({"user": user} for user in users)
    yield (
        {"item": item, "title": tables.titles.get(item), "tags": tables.tags.get(item, ())}
        for item in tables.items
    )
    yield _rating_rows(tables)
    edges = zip(trust.truster.tolist(), trust.trustee.tolist(), trust.weight.tolist(), strict=True)
    yield ({"truster": users[a], "trustee": users[b], "weight": weight} for a, b, weight in edges)
    yield ({"group": name, "members": members} for name, members in tables.groups.items())
    yield (
        {"group": name, "item": one.item, "time": one.at, "served": one.served}
        for name, evenings in contents.history.items()
        for one in evenings
    )


def write(contents: Contents, dataset: str, folder: Path) -> None:
    """The files are made in a hidden folder and then moved up, with the manifest last."""
    work, encode = folder / f".{secrets.token_hex(4)}", json.JSONEncoder(ensure_ascii=False).encode
    try:
        work.mkdir(parents=True)
        for name, rows in zip(TABLES, _rows(contents), strict=True):
            with (work / name).open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{encode(row)}\n" for row in rows)
        if contents.dictionary:
            (work / DICTIONARY).write_bytes(contents.dictionary)
        files = {path.name: _digest(path) for path in sorted(work.iterdir())}
        scale = list(contents.tables.scale)
        manifest = {"format": FORMAT, "dataset": dataset, "scale": scale, "sha256": files}
        (work / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        for name in (*files, MANIFEST):
            (work / name).rename(folder / name)
    except OSError as error:
        raise _unwritable(folder, error) from None
    finally:
        shutil.rmtree(work, ignore_errors=True)


def read(folder: Path) -> tuple[str, Contents]:
    """The name that the dataset had, and its contents."""
    try:
        [manifest] = _lines(folder / MANIFEST, whole=True)
        check_format(f"The export in {folder}", manifest["format"])
        learned = DICTIONARY in manifest["sha256"]
        for name in (*TABLES, *[DICTIONARY] * learned):
            if _digest(folder / name) != manifest["sha256"][name]:
                raise InputError(f"{folder / name} was changed or cut short after the export.")
        dictionary = (folder / DICTIONARY).read_bytes() if learned else None
        contents = _contents(folder, Scale(*manifest["scale"]), dictionary)
        return clean_id(manifest["dataset"]), contents
    except OSError as error:
        raise InputError(
            f"{folder} is not a whole export: {error.filename}: {error.strerror}."
        ) from None
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise InputError(
            f"{folder} is not a valid export: {type(error).__name__}: {error!s:.200}."
        ) from None


def _lines(path: Path, whole: bool = False) -> Iterator[Row]:
    with path.open("rb") as file:
        while line := (file.read if whole else file.readline)(limits.LINE_BYTES + 1):
            if len(line) > limits.LINE_BYTES:
                raise LimitError(f"{path} has a line of over {limits.LINE_BYTES:,} bytes.")
            yield json.loads(line)


def _in_order(first: Any, second: Any) -> None:
    if (np.diff((first.astype(np.int64) << 32) + second) <= 0).any():
        raise ValueError("pairs repeat or are out of order")


def _text(value: Any) -> str:
    """Text that Neo4j can take. JSON also allows half a surrogate pair."""
    return str.encode(value).decode()


def _distinct(values: Any, clean: Callable[[Any], str]) -> list[str]:
    if not isinstance(values, list) or len(set(cleaned := list(map(clean, values)))) < len(values):
        raise ValueError("a list of distinct names is needed")
    return cleaned


def _by_id(rows: Iterable[Row], column: str) -> dict[str, Row]:
    listed = list(rows)
    return dict(zip(_distinct([row[column] for row in listed], clean_id), listed, strict=True))


def _contents(folder: Path, scale: Scale, dictionary: bytes | None) -> Contents:
    user_rows, item_rows, rating_rows, trust_rows, group_rows, evening_rows = (
        _lines(folder / name) for name in TABLES
    )
    described = _by_id(item_rows, "item")
    users = {user: at for at, user in enumerate(sorted(_by_id(user_rows, "user")))}
    items = {item: at for at, item in enumerate(sorted(described))}
    reviews: list[str | None] = []

    def rating(row: Row) -> tuple[int, int, float, int]:
        reviews.append(_text(row["review"]) if "review" in row else None)
        return users[row["user"]], items[row["item"]], row["rating"], row.get("time", NO_TIME)

    rated = np.fromiter(map(rating, rating_rows), "i4, i4, f8, i8")
    user, item, value, time = (rated[f"f{at}"].copy() for at in range(4))
    edges = ((users[row["truster"]], users[row["trustee"]], row["weight"]) for row in trust_rows)
    trusted = np.fromiter(edges, "i4, i4, f8")
    trust = Trust(*(trusted[f"f{at}"].copy() for at in range(3)))
    _in_order(user, item)
    _in_order(trust.truster, trust.trustee)
    if not ((scale.low <= value) & (value <= scale.high)).all():
        raise ValueError("a rating is outside the scale")
    if not ((trust.weight >= 0) & (trust.weight <= 1) & (trust.truster != trust.trustee)).all():
        raise ValueError("a trust edge is not valid")
    groups = {
        name: sorted(_distinct(row["members"], clean_id))
        for name, row in _by_id(group_rows, "group").items()
    }
    for members in groups.values():
        limits.check("members", len(members), limits.GROUP_SIZE)
    history: dict[str, list[Evening]] = {name: [] for name in groups}
    named = {user for members in groups.values() for user in members}
    for row in evening_rows:
        served = {user: float(share) for user, share in row["served"].items()}
        title = described[row["item"]]["title"]
        history[row["group"]].append(
            Evening(row["item"], title, int(np.int64(row["time"])), served)
        )
        named |= served.keys()
        if not all(0 <= share <= 1 for share in served.values()):
            raise ValueError("an evening is not valid")
    if named - users.keys():
        raise ValueError("a group names an unknown user")
    known = time if (time != NO_TIME).any() else None
    tables = Tables(
        list(users),
        list(items),
        Ratings(user, item, value, known, reviews if any(reviews) else None),
        scale,
        trust,
        {name: _text(row["title"]) for name, row in described.items() if row["title"]},
        {
            name: tuple(_distinct(row["tags"], _text))
            for name, row in described.items()
            if row["tags"]
        },
        groups,
    )
    return Contents(tables, {name: past for name, past in history.items() if past}, dictionary)
