"""`Tables` as plain dictionaries, and files as archives."""

import io
import zipfile


def ratings(tables, column="value"):
    rows = tables.ratings
    pairs = zip(rows.user, rows.item, getattr(rows, column), strict=True)
    return {(tables.users[user], tables.items[item]): value for user, item, value in pairs}


def trust(tables):
    edges = zip(tables.trust.truster, tables.trust.trustee, tables.trust.weight, strict=True)
    return {(tables.users[one], tables.users[other]): weight for one, other, weight in edges}


def content(tables):
    return tables.users, tables.items, ratings(tables), trust(tables), tables.titles, tables.groups


def sizes(tables):
    return len(tables.users), len(tables.items), len(tables.ratings), len(tables.trust)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()
