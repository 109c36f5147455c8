"""Fails unless every column of the second Parquet file has the same values in the first."""
import sys

import pyarrow as pa
import pyarrow.parquet as pq

ours, theirs = (pq.read_table(path) for path in sys.argv[1:])
for name in theirs.column_names:
    mine, other = ours[name], theirs[name]
    if pa.types.is_large_string(other.type):
        other = other.cast(pa.string())
    if not mine.equals(other):
        sys.exit(f"The column {name} differs ({mine.type} and {other.type}).")
