"""Polars: CSV to zstd Parquet."""
import sys

import polars as pl

pl.scan_csv(sys.argv[1], null_values="NA", try_parse_dates="--dates" in sys.argv).sink_parquet(sys.argv[2])
