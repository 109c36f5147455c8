import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { OUTPUT_FORMATS } from '../../src/contract/recipe.ts'
import { outputPaths } from '../../src/engine/export/batch-names.ts'
import { convert } from '../../src/engine/export/convert.ts'
import { partitionFolders } from '../../src/engine/export/partition-names.ts'
import { Meter } from '../../src/engine/jobs/meter.ts'
import { fileOf, newFolder, pyarrow, readSources } from '../engine/helpers.ts'
import { HOSTILE, HOSTILE_HEADER, HOSTILE_JSON_LINES, HOSTILE_ROWS, quotedCsv, WITH_NUL } from '../hostile.ts'
import { python } from '../python.ts'

const SLOW = { timeout: 120_000 }
const FORMULA = /^"?[=+\-@]/
const UNFIT_FOR_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|[<>:"/\\|?*\p{Cc}]|[. ]$/iu

async function written(format, settings = {}, text = HOSTILE_JSON_LINES, read = {}) {
  const { extension, codecs } = OUTPUT_FORMATS[format]
  const output = { path: join(newFolder(), `out.${extension}`), format, codec: codecs[0], ...settings }
  const recipe = { version: 1, sources: [{ path: fileOf(text) }], read, output }
  return (await convert(recipe, newFolder(), new Meter())).path
}

/** Python that sets `rows`, with the names first. */
const ofArrow = (table) => `t = ${table}\nrows = [t.column_names, *zip(*[c.to_pylist() for c in t.columns])]`
const ofObjects = (list) => `r = ${list}\nrows = [list(r[0]), *[list(each.values()) for each in r]]`
const ofDelimited = (delimiter) =>
  `import csv\nrows = list(csv.reader(open(path, newline=''), delimiter='${delimiter}'))`
const OTHER_READERS = {
  csv: ofDelimited(','),
  tsv: ofDelimited('\\t'),
  json: ofObjects('json.load(open(path))'),
  jsonl: ofObjects("[json.loads(line) for line in open(path, 'rb')]"),
  parquet: `import pyarrow.parquet as pq\n${ofArrow('pq.ParquetFile(path).read()')}`,
  orc: `import pyarrow.orc as orc\n${ofArrow('orc.ORCFile(path).read()')}`,
  arrow: `import pyarrow as pa\n${ofArrow('pa.ipc.open_file(path).read_all()')}`,
  avro: `import fastavro
reader = fastavro.reader(open(path, 'rb'))
rows = [[f.get('sluice.name', f['name']) for f in reader.writer_schema['fields']], *[list(r.values()) for r in reader]]`,
  xlsx: `import openpyxl
from openpyxl.utils.escape import unescape
rows = [[c.data_type == 's' and unescape(c.value) for c in r] for r in openpyxl.load_workbook(path).active]`,
}

test.each(Object.keys(OUTPUT_FORMATS))('%s holds each as a name and as a value', SLOW, async (format) => {
  const path = await written(format)
  const hasHeader = ['csv', 'tsv', 'xlsx'].includes(format)
  const table = await readSources([{ path }], hasHeader ? { headerRows: 1 } : {})
  expect(table.cells).toEqual(HOSTILE_ROWS)
  // XML has names of its own, which the conversion lists.
  if (format !== 'xml') expect(table.names).toEqual(hasHeader ? HOSTILE_HEADER : HOSTILE)
  if (!OTHER_READERS[format]) return
  const rows = python(`path = sys.argv[1]\n${OTHER_READERS[format]}\nprint(json.dumps(rows))`, path)
  expect(rows).toEqual([HOSTILE, ...HOSTILE_ROWS])
})

test.each(Object.keys(OUTPUT_FORMATS))('%s holds NUL, also after sorting', SLOW, async (format) => {
  const csv = quotedCsv([['a', WITH_NUL], ...HOSTILE.map(() => ['x', 'y']), ['z', WITH_NUL]])
  const path = await written(format, { sort: [{ column: 'a', descending: true }] }, csv, { headerRows: 1 })
  expect((await readSources([{ path }])).cells[0]).toEqual(['z', WITH_NUL])
})

test.each(['csv', 'tsv'])('no cell of %s for spreadsheets is a formula', SLOW, async (format) => {
  const text = readFileSync(await written(format, { forSpreadsheets: true }), 'utf8')
  const own = parse(text, { bom: true, delimiter: format === 'csv' ? ',' : '\t' })
  expect(own).toEqual(
    [HOSTILE, ...HOSTILE_ROWS].map((row) => row.map((cell) => cell.replace(/^[=+\-@]/, "'$&"))),
  )
  // A spreadsheet may be set to split at other signs too.
  const cells = parse(text, { bom: true, delimiter: [',', ';', '\t'], relax_column_count: true }).flat()
  expect(cells.filter((cell) => FORMULA.test(cell))).toEqual([])
})

test('the listings beside an output hold no formula, and give back what was written', SLOW, async () => {
  const texts = HOSTILE.filter((text) => !/[",\r\n]/.test(text))
  const good = '1,2\n'.repeat(500)
  const csv = `a,=b\n${good}${texts.map((text) => `${text},2,3\n1,${text}\n`).join('')}`
  const read = { delimiter: ',', columns: { '=b': { readAs: 'integer', misfits: 'missing' } } }
  const path = await written('parquet', {}, csv, read)
  const [rejects, replaced] = ['rejects', 'replaced'].map((name) =>
    parse(readFileSync(`${path}.${name}.csv`), { from: 2 }),
  )
  expect([...rejects, ...replaced].flat().filter((cell) => FORMULA.test(cell))).toEqual([])
  const restored = (rows) => rows.map((row) => row[3].replace(/^'/, ''))
  expect(restored(rejects)).toEqual(texts.map((text) => `${text},2,3`))
  expect(restored(replaced)).toEqual(texts)
})

test('partition folders stay inside the output, suit Windows, and give their values back', SLOW, async () => {
  const csv = quotedCsv([['key', 'n'], ...HOSTILE.map((text, place) => [text, place])])
  const path = await written('parquet', { partitionBy: ['key'] }, csv)
  expect(readdirSync(dirname(path))).toEqual([basename(path)])
  expect(readdirSync(path)).toHaveLength(HOSTILE.length + 1)
  const code = "print(json.dumps(pq.read_table(sys.argv[1]).sort_by('n')['key'].to_pylist()))"
  expect(pyarrow(code, path)).toEqual(HOSTILE)

  const [folders] = partitionFolders(HOSTILE, [HOSTILE])
  expect(folders.filter((name) => UNFIT_FOR_WINDOWS.test(name))).toEqual([])
  expect(folders.map((name) => name.split('=').map(decodeURIComponent))).toEqual(HOSTILE.map((t) => [t, t]))
})

test('outputs that are named after members stay in their folder, and suit Windows', () => {
  const folder = newFolder()
  const sources = HOSTILE.flatMap((text) => [text, `${text}.csv`]).map((member) => ({
    path: '/a.zip',
    member,
  }))
  for (const settings of [{}, { partitionBy: ['a'] }]) {
    const paths = outputPaths(sources, folder, { format: 'parquet', codec: 'zstd', ...settings })
    expect(new Set(paths).size).toBe(sources.length)
    const isUnfit = (path) =>
      dirname(path) !== folder || existsSync(path) || UNFIT_FOR_WINDOWS.test(basename(path))
    expect(paths.filter(isUnfit)).toEqual([])
  }
})
