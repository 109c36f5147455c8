"""lxml iterparse and pyarrow: a Posts.xml or a MediaWiki export to zstd Parquet. It is told the columns and types."""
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


kind, source, output = sys.argv[1:]
types, tag, batch_rows = (POST, "row", 50_000) if kind == "posts" else (PAGE, WIKI + "page", 10_000)
as_text = pa.schema(dict.fromkeys(types, TEXT))
typed = pa.schema({**types, **({"Tags": pa.list_(TEXT)} if kind == "posts" else {"revision_minor": pa.bool_()})})
with pq.ParquetWriter(output, typed, compression="zstd") as writer:
    rows = []

    def flush():
        table = pa.Table.from_pylist(rows, as_text)
        name = "Tags" if kind == "posts" else "revision_minor"
        column = pc.split_pattern(pc.utf8_trim(table[name], "<>"), "><") if kind == "posts" else pc.is_valid(table[name])
        writer.write_table(table.set_column(table.column_names.index(name), name, column).cast(typed))
        rows.clear()

    for _, element in etree.iterparse(sys.stdin.buffer if source == "-" else source, tag=tag, huge_tree=True):
        rows.append(dict(element.items()) if kind == "posts" else flatten(element, "", {}))
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]
        if len(rows) == batch_rows:
            flush()
    flush()
