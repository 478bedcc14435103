"""What a result was made from, so that it can be cited and made again."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from grouprec_graph.core.errors import InputError, quoted
lazy from grouprec_graph.core.tables import Tables

LARGEST = 64 * 2**20  # bytes of a result that is read back


@dataclass(frozen=True)
class Record:
    version: str
    settings: dict[str, Any]  # plain values; of files and code there are only names
    fingerprints: dict[str, str]  # of the data, and of each further table that was given

    @classmethod
    def of(cls, settings: Mapping[str, Any], fingerprints: dict[str, str]) -> Record:
        plain = json.loads(json.dumps(settings, default=lambda number: number.item()))
        return cls(version("grouprec-graph"), plain, fingerprints)

    @classmethod
    def read(cls, source: Any) -> Record:
        """From a result, its `to_dict()`, or the path of its JSON."""
        if isinstance(found := getattr(source, "record", None), Record):
            return found
        try:
            if not isinstance(source, Mapping):
                with Path(source).expanduser().open("rb") as file:
                    source = json.loads(file.read(LARGEST))
            part = source["record"]
            return cls(str(part["version"]), {**part["settings"]}, {**part["fingerprints"]})
        except OSError as error:
            raise InputError(f"Cannot read {quoted(str(source))}: {error.strerror}.") from error
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise InputError("`rerun=` needs the result.json of an earlier run.") from error

    def check(self, earlier: Record) -> list[str]:
        """Refuses other data than the earlier run's. Returns a note if the version is another."""
        for name in sorted(self.fingerprints.keys() | earlier.fingerprints.keys()):
            now, then = (one.fingerprints.get(name, "none") for one in (self, earlier))
            if now != then:
                raise InputError(
                    f"The fingerprint of {quoted(name)} is {now}, and the earlier run's was "
                    f"{then!s:.16}. Give the same tables, read with the same options."
                )
        note = f"The earlier run was made by version {earlier.version:.40}, so figures may differ."
        return [note] * (earlier.version != self.version)

    def __str__(self) -> str:
        prints = ", ".join(f"{name} {value}" for name, value in self.fingerprints.items())
        given = {name: one for name, one in self.settings.items() if one not in (None, [], {})}
        settings = json.dumps(given, ensure_ascii=False)
        return f"grouprec-graph {self.version}. Fingerprints: {prints}. Settings: {settings}"


def digest(plain: object, *arrays: Any) -> str:
    found = hashlib.sha256(json.dumps(plain, sort_keys=True).encode())
    for array in arrays:
        found.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
    return found.hexdigest()[:16]


def fingerprint(tables: Tables) -> str:
    """The same for the same contents, whatever their file format, row order or back end."""
    ratings, trust = tables.ratings.filled(), tables.trust
    described = tables.titles, tables.tags, tables.years, tables.groups
    marks = tables.seen, tables.avoided_items, tables.avoided_tags
    reviews = [(at, text) for at, text in enumerate(tables.ratings.review or ()) if text]
    plain = tables.users, tables.items, [*map(float, tables.scale)], described, marks, reviews
    return digest(plain, *ratings[:4], trust.truster, trust.trustee, trust.weight)
