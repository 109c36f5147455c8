"""Polars: describe() and exact value counts, printed with the keys of `sluice profile --json`."""
import json
import sys

import polars as pl

frame = pl.read_csv(sys.argv[1], null_values="NA")
described = frame.describe(interpolation="linear")
columns = []
for column in frame:
    figures = dict(zip(described["statistic"], described[column.name]))
    counts = column.drop_nulls().value_counts(sort=True, name="n")
    profile = {
        "name": column.name,
        "nulls": column.null_count(),
        "distinct": counts.height,
        "min": figures["min"],
        "max": figures["max"],
        "top": [{"count": count} for count in counts["n"].head(20)],
    }
    if column.dtype.is_numeric():
        profile.update(mean=figures["mean"], median=figures["50%"], stddev=figures["std"])
    columns.append(profile)
print(json.dumps({"rows": frame.height, "columns": columns}))
