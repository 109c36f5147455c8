"""Fails unless every column of the second file has the same values in the first."""
import sys
from pathlib import Path

import pyarrow as pa

sys.dont_write_bytecode = True
from peers.convert import read

ours, theirs = (read(Path(path)) for path in sys.argv[1:])
for name in theirs.column_names:
    mine, other = ours[name], theirs[name]
    if pa.types.is_timestamp(mine.type):
        other = other.cast(mine.type)
    if pa.types.is_decimal(mine.type) and pa.types.is_floating(other.type):
        mine = mine.cast(pa.string()).cast(other.type)
    if "large_" in str(other.type) or pa.types.is_null(mine.type):
        mine = mine.cast(other.type)
    if not mine.equals(other):
        sys.exit(f"The column {name} differs ({mine.type} and {other.type}).")
