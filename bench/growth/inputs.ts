import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { headerBytes } from '../../src/engine/formats/avro/container.ts'
import { longBytes, sizedBytes } from '../../src/engine/formats/avro/varint.ts'

/** An input that grows in one way. `write` fills a folder, and gives the arguments that name the input. */
export interface Growing {
  name: string
  /** The smaller of the two sizes. */
  size: number
  /** Otherwise only the ingest depends on what grows. */
  hasAllJobs?: boolean
  write(size: number, folder: string): string[]
}

function joined(count: number, item: (index: number) => string | number, between = ''): string {
  return Array.from({ length: count }, (_, index) => item(index)).join(between)
}

const scrambled = (index: number): number => Math.imul(index + 1, 0x9e3779b1) >>> 0

function oneFile(name: string, content: (size: number) => string | Buffer): Growing['write'] {
  return (size, folder) => {
    writeFileSync(join(folder, name), content(size))
    return [join(folder, name)]
  }
}

function orders(rows: number, distinct = 1000): string {
  const order = (row: number): string => {
    const pick = scrambled(row) % distinct
    return `${row},buyer ${pick},${pick / 4},2024-01-${10 + (row % 19)}\n`
  }
  return `id,buyer,price,day\n${joined(rows, order)}`
}

function wide(columns: number): string {
  const line = (row: number): string =>
    `${joined(columns, (column) => scrambled(row * columns + column) % 997, ',')}\n`
  return `${joined(columns, (column) => `c${column}`, ',')}\n${joined(2000, line)}`
}

function manyFiles(count: number, folder: string, rows: number): string[] {
  mkdirSync(folder, { recursive: true })
  const text = orders(rows)
  return Array.from({ length: count }, (_, file) => oneFile(`${file}.csv`, () => text)(0, folder)[0])
}

function archive(name: string, program: string, ...flags: string[]): Growing['write'] {
  return (size, folder) => {
    manyFiles(size, join(folder, 'in'), 2)
    execFileSync(program, [...flags, name, 'in'], { cwd: folder })
    return [join(folder, name), '--member', `in/${size - 1}.csv`]
  }
}

function oneAvroBlock(megabytes: number): Buffer {
  const sync = Buffer.alloc(16)
  const rows = Math.round(megabytes * 1e4)
  const texts = Buffer.concat(
    Array.from({ length: 100 }, (_, row) => sizedBytes(Buffer.from(String(row).padEnd(98, '.')))),
  )
  const block = Buffer.alloc(rows * 100, texts)
  return Buffer.concat([
    headerBytes({ 'avro.schema': '"string"' }, sync),
    longBytes(rows),
    sizedBytes(block),
    sync,
  ])
}

const prose = (megabytes: number): string => 'word '.repeat(Math.round((megabytes * 2 ** 20) / 5))
const nestedJson = (depth: number, row: number): string =>
  `${'{"a":'.repeat(depth)}${row}${'}'.repeat(depth)}\n`
const nestedXml = (depth: number, row: number): string =>
  `<row>${'<a>'.repeat(depth)}${row}${'</a>'.repeat(depth)}</row>\n`
const xml = (records: string): string => `<rows>\n${records}</rows>\n`

export const INPUTS: Growing[] = [
  { name: 'rows', size: 200_000, hasAllJobs: true, write: oneFile('in.csv', orders) },
  { name: 'columns', size: 900, hasAllJobs: true, write: oneFile('in.csv', wide) },
  {
    name: 'distinct values',
    size: 100_000,
    hasAllJobs: true,
    write: oneFile('in.csv', (size) => orders(1e6, size)),
  },
  { name: 'files', size: 300, hasAllJobs: true, write: (size, folder) => manyFiles(size, folder, 100) },
  {
    name: 'MB in a field',
    size: 6.4,
    hasAllJobs: true,
    write: oneFile('in.csv', (size) => `id,text\n1,"${prose(size)}"\n2,b\n`),
  },
  {
    name: 'MB in a JSON field',
    size: 6.4,
    write: oneFile('in.json', (size) => `[{"text":"${prose(size)}"},{"text":"b"}]`),
  },
  {
    name: 'MB in an XML field',
    size: 6.4,
    write: oneFile('in.xml', (size) => xml(`<row text="${prose(size)}"/><row text="b"/>`)),
  },
  {
    name: 'JSON keys, one in a row',
    size: 900,
    write: oneFile('in.jsonl', (size) => joined(20_000, (row) => `{"k${row % size}":${row}}\n`)),
  },
  {
    name: 'JSON keys in one object',
    size: 100_000,
    write: oneFile(
      'in.jsonl',
      (size) => `{"a":{${joined(size, (key) => `"k${key}":1`, ',')}}}\n{"a":null}\n`,
    ),
  },
  {
    name: 'XML names, one in a row',
    size: 900,
    write: oneFile('in.xml', (size) => xml(joined(20_000, (row) => `<row k${row % size}="${row}"/>\n`))),
  },
  {
    name: 'XML names beside the rows',
    size: 100_000,
    write: oneFile('in.xml', (size) =>
      xml(
        `${joined(30_000, (row) => `<row a="${row}"/>`)}<index>${joined(size, (key) => `<k${key}/>`)}</index>`,
      ),
    ),
  },
  {
    name: 'stray XML end tags',
    size: 10_000,
    write: oneFile(
      'in.xml',
      (size) => xml(joined(30_000, (row) => `<row a="${row}"/>`)) + '</rows>\n'.repeat(size),
    ),
  },
  {
    name: 'JSON levels',
    size: 9,
    write: oneFile('in.jsonl', (size) => joined(50_000, (row) => nestedJson(size, row))),
  },
  {
    name: 'XML levels',
    size: 9,
    write: oneFile('in.xml', (size) => xml(joined(50_000, (row) => nestedXml(size, row)))),
  },
  { name: 'MB in an Avro block', size: 40, write: oneFile('in.avro', oneAvroBlock) },
  { name: 'zip members', size: 3000, write: archive('in.zip', 'zip', '-qr') },
  { name: '7z members', size: 3000, write: archive('in.7z', '7zz', 'a', '-mx=1') },
  { name: 'tar members', size: 3000, write: archive('in.tar', 'tar', '-cf') },
]
