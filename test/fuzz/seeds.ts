import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run, table } from '../bytes/fixtures.ts'
import { python } from '../python.ts'
import * as repairs from './repairs.ts'

const PROGRAM = ['../formats/sequencefile-peer.py', 'typed.py']
  .map((name) => readFileSync(join(import.meta.dirname, name), 'utf8'))
  .join('\n')

export const typedPeers = (code, ...args) => python(`${PROGRAM}\n${code}`, ...args)

const NOTES = ['plain', 'a, b', 'say "so"', 'two\nlines', 'Zürich 日本', '', '<i> & co']
const RECORDS = Array.from({ length: 24 }, (_, row) => ({
  // No record is lost while its key can still be found.
  key: `key${row + 100}x`,
  count: row * 37,
  note: NOTES[row % NOTES.length],
  price: row + 0.25,
}))
const NESTED = RECORDS.map((record, row) => ({
  ...record,
  buyer: row % 5 ? { name: `n${row}`, tags: ['new', 'web'].slice(row % 3) } : null,
}))

const quoted = (value) => (/[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value)
const escaped = (text) => text.replace(/[<&"\n]/g, (mark) => `&#${mark.charCodeAt(0)};`)
const csvLines = RECORDS.map((record) => Object.values(record).map(quoted).join())

/** What comes before the records, the records, what lies between them, and what comes after. */
export const TEXTS = {
  'lf.csv': ['key,count,note,price\n', csvLines, '\n', '\n'],
  'crlf.csv': ['key,count,note,price\r\n', csvLines, '\r\n', ''],
  'attributes.xml': [
    '<?xml version="1.0"?>\n<rows>\n',
    RECORDS.map(({ key, count, note }) => `<row key="${key}" count="${count}" note="${escaped(note)}"/>`),
    '\n',
    '\n</rows>\n',
  ],
  'elements.xml': [
    '<!DOCTYPE rows [<!ENTITY firm "Acme">]>\n<rows><!-- synthetic -->\n',
    NESTED.map(
      ({ key, count, note, buyer }) =>
        `<row n="${count}"><key>${key}</key><note><![CDATA[${note}]]></note><buyer>${(buyer?.tags ?? []).map((tag) => `<tag>${tag} &firm;</tag>`).join('')}</buyer></row>`,
    ),
    '\n',
    '</rows>',
  ],
  'lines.jsonl': ['', NESTED.map((record) => JSON.stringify(record)), '\n', '\n'],
  'array.json': ['[', NESTED.map((record) => JSON.stringify(record)), ',', ']'],
  'wrapped.json': ['{"data": [\n', NESTED.map((record) => JSON.stringify(record, null, 2)), ',\n', '\n]}\n'],
}

const SEVEN_ZIP = '7zz a -mtm=off -mtc=off -mta=off'
/** The commands that pack `rows.csv` and `other.csv`. */
const ARCHIVES = {
  'copy.7z': `${SEVEN_ZIP} -m0=Copy -mhc=off`,
  'lzma.7z': `${SEVEN_ZIP} -m0=LZMA -mhc=off`,
  'lzma2.7z': `${SEVEN_ZIP} -m0=LZMA2`,
  'bzip2.7z': `${SEVEN_ZIP} -m0=BZip2 -mhc=off`,
  'deflate.zip': 'zip -X',
  'plain.tar': 'tar --mtime=2020-01-01 -cf',
}
export const MEMBER = 'rows.csv'

const files = (extension, names, details = {}) =>
  names.split(' ').map((name) => ({ file: `${name}.${extension}`, ...details }))
const CHECKED = { hasChecksums: true }

/** For each reader, the sound files that are mutated in turn. */
export const SEEDS = {
  csv: files('csv', 'lf crlf'),
  xml: files('xml', 'attributes elements'),
  json: [...files('jsonl', 'lines'), ...files('json', 'array wrapped')],
  bzip2: files('bz2', 'one two runs', CHECKED),
  '7z': [
    ...files('7z', 'copy lzma2', CHECKED),
    ...files('7z', 'copy lzma lzma2 bzip2', { change: repairs.sevenZipIndex }),
  ],
  'zip, tar': [
    ...files('zip', 'deflate', CHECKED),
    ...files('tar', 'plain'),
    ...files('tar', 'plain', { change: repairs.tarHeader }),
  ],
  orc: [
    ...files('orc', 'flat nested old zlib snappy lz4 zstd'),
    ...files('orc', 'flat nested old', { change: repairs.orcMetadata }),
  ],
  sequencefile: files('seq', 'plain own records DefaultCodec BZip2Codec SnappyCodec Lz4Codec ZStandardCodec'),
  avro: [
    ...files('avro', 'null snappy zstandard bzip2 xz'),
    ...files('avro', 'null', { change: repairs.avroSchema }),
    ...files('avro', 'deflate deflate', { change: repairs.avroBlock }),
  ],
  arrow: files('arrow', 'flat nested rare lz4 zstd'),
  excel: [
    ...files('xlsx', 'book', CHECKED),
    ...files('xlsx', 'book book own', { change: repairs.workbookPart }),
  ],
  parquet: [
    ...files('parquet', 'flat nested delta snappy zstd int96'),
    ...files('parquet', 'flat delta nested int96', { change: repairs.parquetFooter }),
  ],
}

/** `convert` writes a source in the format of a path's extension, with Sluice's own writer. */
export async function writeSeeds(folder, convert) {
  const write = (name, bytes) => writeFileSync(join(folder, name), bytes)
  for (const [name, [start, records, between, end]] of Object.entries(TEXTS))
    write(name, start + records.join(between) + end)
  write(MEMBER, table(60))
  write('other.csv', table(9, 2))
  run(['touch', '-t', '202001010000', MEMBER, 'other.csv'], undefined, folder)
  write('one.bz2', run('bzip2', table(300)))
  write('two.bz2', Buffer.concat([run('bzip2', table(20)), run('bzip2 -1', table(20, 2))]))
  write('runs.bz2', run('bzip2', `a,b\n${`1,${'x'.repeat(700)}\n`.repeat(20)}`))
  for (const [name, command] of Object.entries(ARCHIVES))
    run(`${command} ${name} ${MEMBER} other.csv`, undefined, folder)
  typedPeers('write_seeds(sys.argv[1])', folder)
  await convert(join(folder, 'nested.arrow'), join(folder, 'own.seq'), 'sequencefile', 'none')
  await convert(join(folder, 'flat.arrow'), join(folder, 'own.xlsx'), 'xlsx', 'deflate')
}
