"""lxml iterparse and pyarrow: a Posts.xml, a MediaWiki export or deep events to zstd Parquet. It is told the columns and types."""
import sys

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from lxml import etree

INTEGER, TEXT, TIME = pa.int64(), pa.string(), pa.timestamp("us")
POST = {
    **dict.fromkeys(["Id", "PostTypeId", "ParentId", "AcceptedAnswerId", "Score", "ViewCount", "OwnerUserId"], INTEGER),
    **dict.fromkeys(["LastEditorUserId", "AnswerCount", "CommentCount", "FavoriteCount"], INTEGER),
    **dict.fromkeys(["CreationDate", "LastEditDate", "LastActivityDate"], TIME),
    **dict.fromkeys(["Body", "Title", "Tags", "ContentLicense"], TEXT),
}
PAGE = {
    **dict.fromkeys(["ns", "id", "revision_id", "revision_contributor_id", "revision_text_@bytes"], INTEGER),
    **dict.fromkeys(["title", "redirect_@title", "revision_contributor_username", "revision_contributor_ip"], TEXT),
    **dict.fromkeys(["revision_minor", "revision_comment", "revision_model", "revision_text_#text", "revision_sha1"], TEXT),
    "revision_timestamp": pa.timestamp("us", "UTC"),
}
EVENT = {
    **dict.fromkeys(["id", "actor_account_number"], INTEGER),
    **dict.fromkeys(["actor_name", "actor_account_address_town", "note"], TEXT),
    **dict.fromkeys([f"actor_account_address_position_{name}" for name in ["latitude", "longitude"]], pa.float64()),
    **dict.fromkeys(["basket_items_sku", "basket_items_price_currency"], pa.list_(TEXT)),
    "basket_items_price_cents": pa.list_(INTEGER),
}
WIKI = "{http://www.mediawiki.org/xml/export-0.10/}"


def flatten(element, prefix, row):
    for child in element:
        name = prefix + child.tag[len(WIKI) :]
        if len(child):
            flatten(child, name + "_", row)
        elif name == "revision_text":
            row["revision_text_#text"], row["revision_text_@bytes"] = child.text or "", child.get("bytes")
        elif name == "redirect":
            row["redirect_@title"] = child.get("title")
        else:
            row[name] = child.text or ""
    return row


def gather(element, prefix, row):
    for child in element:
        name = prefix + child.tag
        if len(child):
            gather(child, name + "_", row)
        elif name.startswith("basket"):
            row.setdefault(name, []).append(child.text)
        else:
            row[name] = child.text
    return row


def split_tags(column):
    return pc.split_pattern(pc.utf8_trim(column, "<>"), "><")


# The record's tag, its columns, the rows in a batch, how to read one, and the columns that need more than a cast.
KINDS = {
    "posts": ("row", POST, 50_000, lambda row: dict(row.items()), {"Tags": (pa.list_(TEXT), split_tags)}),
    "wiki": (WIKI + "page", PAGE, 10_000, lambda page: flatten(page, "", {}), {"revision_minor": (pa.bool_(), pc.is_valid)}),
    "events": ("event", EVENT, 50_000, lambda event: gather(event, "", {}), {}),
}

kind, source, output = sys.argv[1:]
tag, types, batch_rows, read, special = KINDS[kind]
as_text = pa.schema({name: pa.list_(TEXT) if pa.types.is_list(type) else TEXT for name, type in types.items()})
typed = pa.schema({**types, **{name: type for name, (type, _) in special.items()}})
with pq.ParquetWriter(output, typed, compression="zstd") as writer:
    rows = []

    def flush():
        table = pa.Table.from_pylist(rows, as_text)
        for name, (_, convert) in special.items():
            table = table.set_column(table.column_names.index(name), name, convert(table[name]))
        writer.write_table(table.cast(typed))
        rows.clear()

    for _, element in etree.iterparse(sys.stdin.buffer if source == "-" else source, tag=tag, huge_tree=True):
        rows.append(read(element))
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]
        if len(rows) == batch_rows:
            flush()
    flush()
