import type { Input } from './inputs.ts'

export interface BenchJob {
  id: string
  title: string
  input: Input
  /** Both sides write a file with this extension to `$OUT`, or with `profile` or `model` print that as JSON. */
  gives: string
  /** Empty if there is none. */
  peer: string
  /** A shell command, with `$IN`, `$OUT`, `$PYTHON` and `$PEERS` set. */
  peerCommand: string
  /** What follows `sluice`, where it is not the usual. */
  command?: string
}

function csvToParquet(id: string, title: string, input: Input, flags = ''): BenchJob {
  const peerCommand = `"$PYTHON" "$PEERS/csv_to_parquet.py" "$IN" "$OUT" ${flags}`
  return { id, title, input, gives: 'parquet', peer: 'Polars', peerCommand }
}

function feedToParquet(id: Input, title: string): BenchJob {
  const peerCommand = '"$NODE" "$PEERS/union_by_name.ts" "$IN" "$OUT"'
  return {
    id,
    title,
    input: id,
    gives: 'parquet',
    peer: 'DuckDB',
    peerCommand,
    command: 'convert "$IN"/* -o "$OUT"',
  }
}

function regression(id: string, title: string, predictors: string[]): BenchJob {
  return {
    id,
    title: `5,000,000 flights, ${title}`,
    input: '5000000-flights.parquet',
    gives: 'model',
    peer: 'Polars, NumPy',
    peerCommand: `"$PYTHON" "$PEERS/regress.py" "$IN" ArrDelay ${predictors.join(' ')}`,
    command: `regress "$IN" 'ArrDelay ~ ${predictors.join(' + ')}' --json`,
  }
}

/** Flights and free text, from the format to Parquet and back. */
function bothWays(extension: string, label: string, peer: string, rows: number): BenchJob[] {
  const peerCommand = '"$PYTHON" "$PEERS/convert.py" "$IN" "$OUT"'
  const size = `${rows.toLocaleString('en-US')}`
  return (['flights', 'orders'] as const).flatMap((table): BenchJob[] => [
    {
      id: `${extension}-read-${table}`,
      title: `${size} ${table}, ${label} to Parquet`,
      input: `${rows}-${table}.${extension}`,
      gives: 'parquet',
      peer,
      peerCommand,
    },
    {
      id: `${extension}-write-${table}`,
      title: `${size} ${table}, Parquet to ${label}`,
      input: `${rows}-${table}.parquet`,
      gives: extension,
      peer,
      peerCommand,
    },
  ])
}

export const JOBS: BenchJob[] = [
  csvToParquet('csv', 'Flights CSV to Parquet', 'flights.csv'),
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
  feedToParquet('feed', '2,000 gzip files of 1,000 rows to Parquet'),
  feedToParquet('tiny-feed', '2,000 gzip files of 50 rows to Parquet'),
  csvToParquet('orders', 'CSV of ids, times and free text to Parquet', 'orders.csv', '--dates'),
  csvToParquet('floats', 'CSV of 17-digit floats to Parquet', 'floats.csv'),
  csvToParquet('wide', 'CSV of 2,000 columns to Parquet', 'wide.csv'),
  csvToParquet('small', 'Small flights CSV to Parquet', 'small-flights.csv'),
  regression('regress-numbers', 'regression on two numbers', ['DepDelay', 'Distance']),
  regression('regress-levels', 'regression on those and the carrier', [
    'DepDelay',
    'Distance',
    'UniqueCarrier',
  ]),
  ...bothWays('jsonl', 'JSON Lines', 'Polars', 1_000_000),
  ...bothWays('avro', 'Avro', 'fastavro, pyarrow', 300_000),
  ...bothWays('orc', 'ORC', 'pyarrow', 2_500_000),
  ...bothWays('arrow', 'Arrow', 'pyarrow', 2_500_000),
  ...bothWays('xlsx', 'Excel', 'openpyxl, pyarrow', 30_000),
  ...bothWays('xml', 'XML', 'lxml, pyarrow', 100_000).filter(({ gives }) => gives === 'xml'),
  ...bothWays('seq', 'SequenceFile', '', 1_000_000),
]
