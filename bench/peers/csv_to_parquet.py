"""Polars: CSV or TSV to zstd Parquet."""
import sys

import polars as pl

source, output, *flags = sys.argv[1:]
separator = "\t" if source.endswith(".tsv") else ","
pl.scan_csv(source, separator=separator, null_values="NA", try_parse_dates="--dates" in flags).sink_parquet(output)
