import type { Input } from './inputs.ts'

export interface BenchJob {
  id: string
  title: string
  input: Input
  /** Both sides write Parquet to `$OUT`, or print a profile. */
  gives: 'parquet' | 'profile'
  peer: string
  /** A shell command, with `$IN`, `$OUT`, `$PYTHON` and `$PEERS` set. */
  peerCommand: string
}

export const JOBS: BenchJob[] = [
  {
    id: 'csv',
    title: 'Flights CSV to Parquet',
    input: 'flights.csv',
    gives: 'parquet',
    peer: 'Polars',
    peerCommand: '"$PYTHON" "$PEERS/csv_to_parquet.py" "$IN" "$OUT"',
  },
  {
    id: 'profile',
    title: 'Flights CSV to an exact profile',
    input: 'flights.csv',
    gives: 'profile',
    peer: 'Polars',
    peerCommand: '"$PYTHON" "$PEERS/profile_csv.py" "$IN"',
  },
  {
    id: 'bz2',
    title: 'Flights .bz2 to an exact profile',
    input: 'flights.csv.bz2',
    gives: 'profile',
    peer: 'lbzip2, Polars',
    peerCommand: 'lbzip2 -dc "$IN" > "$OUT" && "$PYTHON" "$PEERS/profile_csv.py" "$OUT"',
  },
  {
    id: 'posts',
    title: 'Posts.xml to Parquet',
    input: 'Posts.xml',
    gives: 'parquet',
    peer: 'lxml, pyarrow',
    peerCommand: '"$PYTHON" "$PEERS/xml_to_parquet.py" posts "$IN" "$OUT"',
  },
  {
    id: 'wiki',
    title: 'Wikipedia .bz2 to Parquet',
    input: 'wiki.xml.bz2',
    gives: 'parquet',
    peer: 'lbzip2, lxml, pyarrow',
    peerCommand: 'lbzip2 -dc "$IN" | "$PYTHON" "$PEERS/xml_to_parquet.py" wiki - "$OUT"',
  },
  {
    id: 'orders',
    title: 'CSV of ids, floats and free text to Parquet',
    input: 'orders.csv',
    gives: 'parquet',
    peer: 'Polars',
    peerCommand: '"$PYTHON" "$PEERS/csv_to_parquet.py" "$IN" "$OUT" --dates',
  },
]
