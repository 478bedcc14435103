"""`Tables` as plain dictionaries, and files as archives."""

import io
import zipfile
from html import escape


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


def workbook(**sheets):
    """The least that makes an Excel workbook, from each sheet's rows."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"

    def relations(kind, targets):
        kind = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
        each = (f'<Relationship Id="{to}" Type="{kind}" Target="{to}.xml"/>' for to in targets)
        return f"<Relationships>{''.join(each)}</Relationships>"

    listed = "".join(f'<sheet name="{name}" r:id="worksheets/{name}"/>' for name in sheets)
    files = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": relations("officeDocument", ["xl/workbook"]),
        "xl/workbook.xml": f'<workbook xmlns:r="r"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations("worksheet", [f"worksheets/{n}" for n in sheets]),
    }
    for name, rows in sheets.items():
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        files[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return zipped(files)
