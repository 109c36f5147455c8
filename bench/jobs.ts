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

const CONVERT = '"$PYTHON" "$PEERS/convert.py" "$IN" "$OUT"'

function csvToParquet(id: string, title: string, input: Input, flags = ''): BenchJob {
  const peerCommand = `"$PYTHON" "$PEERS/csv_to_parquet.py" "$IN" "$OUT" ${flags}`
  return { id, title, input, gives: 'parquet', peer: 'Polars', peerCommand }
}

function xmlToParquet(id: string, title: string, input: Input, kind: string, unpacker = ''): BenchJob {
  const read = `"$PYTHON" "$PEERS/xml_to_parquet.py" ${kind}`
  const peerCommand = unpacker ? `${unpacker} "$IN" | ${read} - "$OUT"` : `${read} "$IN" "$OUT"`
  const peer = [...unpacker.split(' ', 1).filter(Boolean), 'lxml', 'pyarrow'].join(', ')
  return { id, title, input, gives: 'parquet', peer, peerCommand }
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
  const size = `${rows.toLocaleString('en-US')}`
  return (['flights', 'orders'] as const).flatMap((table): BenchJob[] => [
    {
      id: `${extension}-read-${table}`,
      title: `${size} ${table}, ${label} to Parquet`,
      input: `${rows}-${table}.${extension}`,
      gives: 'parquet',
      peer,
      peerCommand: CONVERT,
    },
    {
      id: `${extension}-write-${table}`,
      title: `${size} ${table}, Parquet to ${label}`,
      input: `${rows}-${table}.parquet`,
      gives: extension,
      peer,
      peerCommand: CONVERT,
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
  xmlToParquet('posts', 'Posts.xml to Parquet', 'Posts.xml', 'posts'),
  xmlToParquet('wiki', 'Wikipedia .bz2 to Parquet', 'wiki.xml.bz2', 'wiki', 'lbzip2 -dc'),
  xmlToParquet('lzma', 'Posts.xml in an LZMA .7z to Parquet', 'short-Posts.xml.7z', 'posts', '7zz x -so'),
  xmlToParquet('deep-xml', 'XML five levels deep to Parquet', 'deep.xml', 'events'),
  {
    id: 'deep-json',
    title: 'JSON Lines five levels deep to Parquet',
    input: 'deep.jsonl',
    gives: 'parquet',
    peer: 'Polars',
    peerCommand: CONVERT,
  },
  feedToParquet('feed', '2,000 gzip files of 1,000 rows to Parquet'),
  feedToParquet('tiny-feed', '2,000 gzip files of 50 rows to Parquet'),
  csvToParquet('orders', 'CSV of ids, times and free text to Parquet', 'orders.csv', '--dates'),
  csvToParquet('gzip', 'Flights .gz to Parquet', 'flights.csv.gz'),
  csvToParquet('letters', 'CSV of long quoted text to Parquet', 'letters.csv'),
  csvToParquet('ids', 'CSV of UUIDs and hashes to Parquet', 'ids.csv'),
  csvToParquet('scripts', 'TSV of Cyrillic, Greek and Chinese to Parquet', 'scripts.tsv'),
  csvToParquet('floats', 'CSV of 17-digit floats to Parquet', 'floats.csv'),
  csvToParquet('integers', 'CSV of 9-digit integers to Parquet', 'integers.csv'),
  csvToParquet('exponents', 'CSV of 7-digit floats with exponents to Parquet', 'exponents.csv'),
  csvToParquet('decimals', 'CSV of 19-digit fractions to Parquet', 'decimals.csv'),
  csvToParquet('people', 'CSV with every field quoted to Parquet', 'people.csv', '--dates'),
  csvToParquet('wide', 'CSV of 2,000 columns to Parquet', 'wide.csv'),
  csvToParquet('small', 'Small flights CSV to Parquet', 'small-flights.csv'),
  regression('regress-numbers', 'regression on two numbers', ['DepDelay', 'Distance']),
  regression('regress-levels', 'regression on those and the carrier', [
    'DepDelay',
    'Distance',
    'UniqueCarrier',
  ]),
  ...bothWays('csv', 'CSV', 'Polars', 2_500_000)
    .filter(({ gives }) => gives === 'csv')
    .map((job) => ({ ...job, id: job.id.replace('csv-write', 'to-csv') })),
  ...bothWays('jsonl', 'JSON Lines', 'Polars', 1_000_000),
  ...bothWays('avro', 'Avro', 'fastavro, pyarrow', 300_000),
  ...bothWays('orc', 'ORC', 'pyarrow', 2_500_000),
  ...bothWays('arrow', 'Arrow', 'pyarrow', 2_500_000),
  ...bothWays('xlsx', 'Excel', 'openpyxl, pyarrow', 30_000),
  ...bothWays('xml', 'XML', 'lxml, pyarrow', 100_000).filter(({ gives }) => gives === 'xml'),
  ...bothWays('seq', 'SequenceFile', '', 1_000_000),
]
