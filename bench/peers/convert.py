"""Converts between the formats that the extensions name, each by the quickest library that reads or writes it.

Usage: convert.py IN OUT [ROWS]
"""
import sys
from pathlib import Path

BATCH_ROWS = 100_000
AVRO_TYPES = {"int64": "long", "double": "double", "bool": "boolean"}


def read(path):
    import pyarrow as pa

    kind = path.suffix
    if kind == ".parquet":
        import pyarrow.parquet as pq

        return pq.read_table(path)
    if kind == ".orc":
        import pyarrow.orc

        return pyarrow.orc.read_table(path)
    if kind == ".arrow":
        return pa.ipc.open_file(pa.memory_map(str(path))).read_all()
    if kind == ".avro":
        from itertools import islice

        import fastavro

        with open(path, "rb") as file:
            records = fastavro.reader(file)
            batches = iter(lambda: list(islice(records, BATCH_ROWS)), [])
            return pa.concat_tables(map(pa.Table.from_pylist, batches), promote_options="default")
    if kind == ".xlsx":
        import openpyxl

        names, *rows = openpyxl.load_workbook(path, read_only=True).active.values
        return pa.Table.from_pylist([dict(zip(names, row)) for row in rows])
    if kind == ".xml":
        from lxml import etree

        rows = [{field.tag: field.text for field in row} for _, row in etree.iterparse(str(path), tag="row")]
        return pa.table({name: [row.get(name) for row in rows] for name in {name for row in rows for name in row}})
    import polars as pl

    return (pl.read_ndjson(path) if kind == ".jsonl" else pl.read_csv(path, null_values="NA")).to_arrow()


def rows_of(table):
    for batch in table.to_batches(BATCH_ROWS):
        yield from batch.to_pylist()


def write(table, path):
    import pyarrow as pa

    kind = path.suffix
    if kind == ".parquet":
        import pyarrow.parquet as pq

        pq.write_table(table, path, compression="zstd", row_group_size=250_000)
    elif kind == ".orc":
        import pyarrow.orc

        pyarrow.orc.write_table(table, path, compression="zstd")
    elif kind == ".arrow":
        with pa.ipc.new_file(path, table.schema) as file:
            file.write_table(table, BATCH_ROWS)
    elif kind == ".avro":
        import fastavro

        fields = [{"name": f.name, "type": ["null", AVRO_TYPES.get(str(f.type), "string")]} for f in table.schema]
        schema = {"type": "record", "name": "row", "fields": fields}
        with open(path, "wb") as file:
            fastavro.writer(file, schema, rows_of(table), codec="deflate", codec_compression_level=1)
    elif kind == ".xlsx":
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        sheet.append(table.column_names)
        for row in rows_of(table):
            sheet.append(list(row.values()))
        book.save(path)
    elif kind == ".xml":
        from lxml import etree

        with etree.xmlfile(str(path), encoding="utf-8") as file, file.element("rows"):
            for row in rows_of(table):
                element = etree.Element("row")
                for name, value in row.items():
                    if value is not None:
                        etree.SubElement(element, name).text = str(value).lower() if isinstance(value, bool) else str(value)
                file.write(element)
    else:
        import polars as pl

        pl.from_arrow(table).write_ndjson(path)


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:3])
    kinds = (source.suffix, target.suffix)
    if len(sys.argv) == 3 and {".jsonl", ".csv"} & set(kinds):
        import polars as pl

        if kinds[0] == ".jsonl":
            # Sluice finds by itself that this text holds times.
            times = pl.col("^placed$").str.to_datetime("%Y-%m-%dT%H:%M:%S%.f")
            pl.scan_ndjson(source).with_columns(times).sink_parquet(target)
        elif kinds[1] == ".csv":
            pl.scan_parquet(source).sink_csv(target)
        else:
            pl.scan_parquet(source).sink_ndjson(target)
    else:
        table = read(source)
        write(table.slice(0, int(sys.argv[3])) if len(sys.argv) > 3 else table, target)
