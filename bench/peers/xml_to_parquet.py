"""lxml iterparse and pyarrow: a Posts.xml or a MediaWiki export to zstd Parquet. It is told the columns and types."""
import sys

import pyarrow as pa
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
with pq.ParquetWriter(output, pa.schema(types), compression="zstd") as writer:
    rows = []

    def flush():
        writer.write_table(pa.Table.from_pylist(rows, as_text).cast(writer.schema))
        rows.clear()

    for _, element in etree.iterparse(sys.stdin.buffer if source == "-" else source, tag=tag, huge_tree=True):
        rows.append(dict(element.items()) if kind == "posts" else flatten(element, "", {}))
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]
        if len(rows) == batch_rows:
            flush()
    flush()
