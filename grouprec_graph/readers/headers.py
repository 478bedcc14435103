"""The four kinds of table, and which column plays which role in one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grouprec_graph.core.errors import InputError, quoted

# For each role, the headers that mean it, in tiers: one of an earlier tier wins.
Names = tuple[frozenset[str], ...]


def tiers(*each: str) -> Names:
    return tuple(frozenset(tier.split()) for tier in each)


def _each(pattern: str, nouns: str) -> str:
    return " ".join(pattern.format(noun) for noun in nouns.split())


_PEOPLE = "member customer reviewer rater person viewer reader visitor"
_THINGS = "movie film product book song track game show anime business place recipe article"
_USER = tiers(
    "user userid uid",
    _each("{}id", _PEOPLE),
    f"{_PEOPLE} username who {_each('{}name', _PEOPLE)}",
    "name yourname",
)
_ITEM_IDS = ("item itemid iid parentasin", f"asin isbn sku {_each('{}id', _THINGS)}")
_TITLES = _each("{0}title {0}name", f"item {_THINGS}")
_TIME = tiers(
    "time timestamp unixreviewtime ratedat",
    "date datetime ts when unixtime ratingdate daterated reviewdate reviewtime",
    "createdat created",
)
_TRUSTER = "truster trustor source src from fromuser sourceuser fromnode follower"
_TRUSTEE = "trustee trusted trusts target dst to touser targetuser tonode followee friend"
_COUNTS = "count plays playcount listens listencount views clicks visits hours minutes quantity"
COUNT_HEADERS = frozenset(f"{_COUNTS} playtime hoursplayed purchases scrobbles weight".split())
_GROUPS = "household team family party club"


@dataclass(frozen=True)
class Kind:
    """A kind of table. Its roles are in the order of a file with no header."""

    name: str
    roles: Mapping[str, Names]
    required: tuple[str, ...]
    main: str | None = None  # optional, but not to be missed under a header that we do not know

    @property
    def has_number(self) -> bool:
        return self.main in ("rating", "weight")


RATINGS = Kind(
    "ratings",
    {
        "user": _USER,
        "item": tiers(*_ITEM_IDS, _THINGS, f"title {_TITLES}", "artistid", "artist"),
        "rating": tiers(
            "rating",
            "ratings stars score overall starrating ratingvalue userrating bookrating",
            "value rate grade vote",
            "myrating yourrating liked like verdict opinion thumbs",
            " ".join(COUNT_HEADERS),
        ),
        "time": _TIME,
        "review": tiers("review reviewtext reviewbody", "text comment comments"),
    },
    required=("user", "item"),
    main="rating",
)
TRUST = Kind(
    "trust",
    {
        "truster": tiers(_each("{0} {0}id", _TRUSTER), "user userid user1 userid1 usera", "name"),
        "trustee": tiers(_each("{0} {0}id", _TRUSTEE), "trusteduser user2 userid2 userb"),
        "weight": tiers("weight", "trust trustvalue strength value score rating level sign"),
        "time": _TIME,
    },
    required=("truster", "trustee"),
    main="weight",
)
ITEMS = Kind(
    "items",
    {
        "item": tiers(*_ITEM_IDS, "id", _THINGS),
        "title": tiers("title", f"name {_TITLES}", _THINGS),
        "tags": tiers("tags", "genres genre tag", "categories category"),
        "year": tiers("year", "releaseyear yearofpublication", "released releasedate"),
        "imdb": tiers("imdbid tconst"),
    },
    required=("item",),
    main="title",
)
GROUPS = Kind(
    "groups",
    {
        "group": tiers("group groupid gid", f"groupname {_each('{0} {0}id', _GROUPS)}"),
        "user": _USER,
    },
    required=("group", "user"),
)
KINDS = (RATINGS, TRUST, ITEMS, GROUPS)
# The headers that tell one person's export from a site.
SITES = {
    "letterboxd": {"name", "letterboxduri"},
    "imdb": {"const", "titletype"},
    "goodreads": {"bookid", "exclusiveshelf"},
}
# Columns that stand beside ratings and are neither ratings nor ids.
DETAIL = (
    r"(?i)year|genres?|notes|remarks|comments|unnamed: 0|id|#|no\.|nr\.?|row|index|director|author"
    r"|timestamp|(start|completion|last modified) time|e-?mail( address)?"
    r"|(user ?|your |full |first |last )?name|title"
)


def fold(header: str) -> str:
    """A header without letter case, punctuation or a remark such as a unit.

    >>> fold("User ID"), fold("Rating (1-5)"), fold("item_id:token")
    ('userid', 'rating', 'itemid')
    """
    return re.sub(r"(?<=\w)\s?[(\[:].*|[\W_]", "", header.casefold())


def is_known(header: str, kind: Kind) -> bool:
    return any(fold(header) in tier for names in kind.roles.values() for tier in names)


def is_named(header: str, wanted: str) -> bool:
    return header.strip().casefold() == str(wanted).strip().casefold()


def candidates(
    headers: Sequence[str], kind: Kind, named: Mapping[str, str]
) -> dict[str, list[int]]:
    """For each role, the columns that fit it best. Roles that none fits are left out."""
    found = {
        role: [column for column, header in enumerate(headers) if is_named(header, named[role])]
        for role in kind.roles
        if named.get(role)
    }
    folded = [fold(header) for header in headers]
    for role, names in kind.roles.items():
        if found.get(role) or named.get(role) == "":
            continue
        taken = {column for columns in found.values() for column in columns}
        for tier in names:
            found[role] = [c for c, name in enumerate(folded) if name in tier and c not in taken]
            if found[role]:
                break
    return {role: found[role] for role in kind.roles if found.get(role)}


def by_name(
    place: str, headers: Sequence[str], kind: Kind, named: Mapping[str, str]
) -> dict[str, int]:
    """The column of each role in a table with a header."""
    found = candidates(headers, kind, named)
    roles = {role: columns[0] for role, columns in found.items()}
    spare = [name for c, name in enumerate(headers) if c not in roles.values() and fold(name)]
    unclear = [role for role in kind.required if role not in roles]
    if kind is RATINGS:
        _refuse_export(place, headers, roles, named)
        # With no column that could hold the users, these are one person's ratings.
        is_clear = "rating" in roles and all(re.fullmatch(DETAIL, name) for name in spare)
        is_clear |= named.get("user") == ""
        unclear = [role for role in unclear if not (role == "user" and is_clear)]
    unclear += [
        role
        for role, columns in found.items()
        if len(columns) > 1 or list(roles.values()).count(columns[0]) > 1
    ]
    hint = ""
    is_missing = kind.main not in roles and "imdb" not in roles  # a table of links has no titles
    if kind.main and spare and is_missing and named.get(kind.main) != "":
        unclear.append(kind.main)
        hint = f' If there is no {kind.main}, say `columns={{{kind.main}: ""}}`.'
    if kind is RATINGS and "rating" not in roles and len(spare) > 1:
        hint += " If each user, or each item, has a column: `across=users`, or `across=items`."
    elif kind is RATINGS and "user" in unclear:
        hint += ' If the file is named after its one user, say `columns={user: ""}`.'
    if unclear:
        options = " ".join(f"`columns={{{role}: HEADER}}`" for role in unclear)
        raise InputError(
            f"{place}: cannot tell which column is the {' or the '.join(unclear)}. "
            f"The columns are {listed(headers)}. Use {options} (without a header, a position "
            f"from 1).{hint}"
        )
    return roles


def _refuse_export(
    place: str, headers: Sequence[str], roles: Mapping[str, int], named: Mapping[str, str]
) -> None:
    """A site's export has titles to match, not ids. In Letterboxd's, "Name" is the film's."""
    folded = [fold(header) for header in headers]
    if named.get("user") == "" or ("user" in roles and folded[roles["user"]] != "name"):
        return
    for site, marks in SITES.items():
        if marks <= set(folded):
            raise InputError(
                f"{place}: this is one person's export from a site. Load a catalog, as with "
                f"`load movielens`, then add their history to it with `import {site}`."
            )


def numbered(kind: Kind, named: Mapping[str, str]) -> dict[str, int]:
    """The columns given by position. A lone user or item is meant for another table."""
    given = {
        role: int(named[role]) - 1
        for role in kind.roles
        if re.fullmatch(r"[1-9][0-9]{0,5}", str(named.get(role, "")))
    }
    return {} if set(given) in ({"user"}, {"item"}) else given


def by_position(place: str, width: int, kind: Kind, named: Mapping[str, str]) -> dict[str, int]:
    """The column of each role in a table with no header."""
    given = numbered(kind, named)
    # One person's file has no place for a user, and only a header or a position marks IMDb's ids.
    absent = {"imdb"} - given.keys() | ({"user"} if named.get("user") == "" else set())
    order = [role for role in kind.roles if role not in absent]
    usual = {role: column for column, role in enumerate(order) if named.get(role) != ""}
    roles = {
        role: given.get(role, column)
        for role, column in usual.items()
        if role in given or (column < width and (not given or role in (*kind.required, kind.main)))
    }
    columns = set(roles.values())
    if (
        not roles.keys() >= set(kind.required) - ({"user"} if kind is RATINGS else set())
        or len(columns) < len(roles)
        or max(columns) >= width
        or (width > len(order) and not given)
    ):
        raise InputError(
            f"{place}: found {width} column{'s' * (width != 1)} and no header, but {kind.name} "
            f"have {', '.join(order)}. Add a header, or give each position with "
            "`columns={ROLE: NUMBER}`."
        )
    return roles


def listed(headers: Sequence[str]) -> str:
    return ", ".join(quoted(header) for header in headers[:20]) + ", ..." * (len(headers) > 20)
