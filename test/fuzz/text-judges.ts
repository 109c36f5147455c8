import assert from 'node:assert/strict'
import { isUtf8 } from 'node:buffer'
import { parse } from 'csv-parse/sync'
import sax from 'sax'

// Each gives the values of each record as someone else's parser reads them, and throws if that refuses the text.

function csvRecords(text) {
  const [header, ...rows] = parse(text, {
    bom: true,
    record_delimiter: ['\r\n', '\n'],
    skip_empty_lines: true,
  })
  assert(header.length > 1 && !/\r(?!\n)/.test(text))
  // Sluice skips these, and says so.
  return rows.filter((row) => row.some((field) => field.trim()) && `${row}` !== `${header}`)
}

const leavesOf = (value) =>
  value && typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [value]

function jsonRecords(text, file) {
  const records = file.endsWith('.jsonl')
    ? text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : file === 'array.json'
      ? JSON.parse(text)
      : JSON.parse(text).data
  assert(records.every((record) => record.constructor === Object))
  return records.map(leavesOf)
}

function xmlRecords(text) {
  // sax lets these pass, where the standard does not, or reads them in its own way.
  assert(
    !/<[\s!?]/.test(text.replace(/<!--|<!\[CDATA\[|^<\?xml|^<!DOCTYPE rows \[<!ENTITY firm "Acme">\]>/g, '')),
  )
  assert(!/<\/\s/.test(text))
  const parser = sax.parser(true, { strictEntities: true })
  if (text.startsWith('<!DOCTYPE')) parser.ENTITIES.firm = 'Acme'
  const [records, open] = [[], []]
  const isInRecord = () => open[0]?.name === 'rows' && open[1]?.name === 'row'
  parser.onerror = (error) => assert.fail(error)
  parser.onopentag = ({ name, attributes }) => {
    if (open.push({ name, text: '' }) === 2 && isInRecord()) records.push([])
    if (isInRecord()) records.at(-1).push(...Object.values(attributes))
  }
  parser.ontext = parser.oncdata = (part) => void (open.length > 0 && (open.at(-1).text += part))
  parser.onclosetag = () => {
    if (isInRecord()) records.at(-1).push(open.at(-1).text)
    open.pop()
  }
  parser.write(text).close()
  return records
}

const PEERS = { csv: csvRecords, json: jsonRecords, xml: xmlRecords }

/** Settle what a probe could see either way, so that both parsers are asked the same. */
export function settledOptions(reader, file) {
  if (reader === 'csv') return { delimiter: ',', quote: '"', headerRows: 1, skipLines: 0 }
  return {
    recordPath: { 'lines.jsonl': '.', 'array.json': '[]', 'wrapped.json': 'data' }[file] ?? 'rows/row',
  }
}

/** A record as a bag of values, whatever names, types and shapes its columns got. */
function bagOf(values) {
  const spelled = (value) => {
    const text = String(value).replace(/\s+/g, ' ').trim()
    if (/^[[{]/.test(text)) {
      try {
        return leavesOf(JSON.parse(value)).flatMap((leaf) => spelled(leaf))
      } catch {
        // It is text after all.
      }
    }
    if (/^(|-|null|NA|\\N)$/i.test(text)) return []
    return Number.isNaN(Number(text)) ? text.replace(/\\ud83d/g, '\ud83d') : String(Number(text))
  }
  return values.flatMap(spelled).sort()
}

/** Says whether the other parser had a view. */
export function agreesWithPeer(reader, file, bytes, { cells, rows, notices }) {
  let records
  try {
    assert(isUtf8(bytes))
    records = PEERS[reader](bytes.toString(), file)
  } catch {
    return false
  }
  // Where Sluice is the stricter one, it lists the record.
  assert.equal(rows.read, records.length, 'the number of records')
  const hasCommas = notices.some(({ message }) => message.includes('decimal comma'))
  const bag = (values) =>
    bagOf(hasCommas ? values.map((value) => String(value).replace(/^(-?\d*),(\d+)$/, '$1.$2')) : values)
  if (rows.setAside === 0) cells.forEach((row, place) => assert.deepEqual(bag(row), bag(records[place])))
  return true
}

/** A record that the damage left whole is in the table or in the listing, unless a notice tells of what was skipped. */
export function assertNothingLost(records, bytes, { cells, columns, rejects, notices }) {
  if (notices.some(({ message }) => /skipped|not read|left out|outside|beside/i.test(message))) return
  const told = JSON.stringify([cells, columns.map(({ name }) => name), rejects])
  for (const record of records.filter((record) => bytes.includes(record)))
    assert(told.includes(/key\d+x/.exec(record)[0]), `this record is lost: ${record}`)
}
