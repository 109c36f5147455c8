// Lists of steps for the awkward table, which between them have every kind. Those that go row by row share a list.
import { fileOf } from '../engine/helpers.ts'

const choose = (...columns) => ({ kind: 'choose', columns })
const sort = (...columns) => ({
  kind: 'sort',
  by: columns.map((column) => ({ column: column.replace('-', ''), descending: column[0] === '-' })),
})
const measure = (of, column?, at?) => ({ of, column, at, name: `${of} ${column}` })
const misfits = 'missing'
const PARTS =
  'year quarter month week day weekday day-of-year hour minute second date week-start month-start year-start'

export const OTHER = {
  source: { path: fileOf('n,word,s\n1,one,x\n1,uno,y\n5,five,\n99,far,z\n,none,w\n', 'other.csv') },
}
const joined = (how) => ({ kind: 'join', table: OTHER, how, on: [{ left: 'n', right: 'n' }] })

export const STEP_CASES = {
  'all columns, renamed and filtered': [
    {
      kind: 'rename',
      names: [
        { column: 's', name: 'a.b `c` ${d}' },
        { column: 'i', name: 'file_row_number' },
      ],
    },
    { kind: 'drop', columns: ['e'] },
    {
      kind: 'filter',
      any: true,
      exclude: true,
      expression: 'u > 1e19',
      conditions: [
        { column: 'd', op: '>', value: '1e300' },
        { column: 'm', op: '=', value: '1.10' },
        { column: 'tags', op: 'contains', value: 'Q' },
        { column: 'ns', op: '<', value: '1970-01-01' },
        { column: 'clock', op: 'in', values: ['12:30:00.5'] },
      ],
    },
    sort('-d', 'counts'),
  ],
  texts: [
    choose('s', 't', 'number', 'record'),
    { kind: 'extract', column: 's', pattern: String.raw`(\pL)\PL`, name: 'letter' },
    { kind: 'split', column: 's', separator: ',', into: ['first', 'rest'] },
    { kind: 'trim', columns: ['s', 'first'], letterCase: 'upper' },
    { kind: 'replace', column: 'rest', match: 'part', find: ',', replacement: '\\' },
    { kind: 'replace', column: 's', match: 'pattern', find: '(B*)', replacement: String.raw`[\1]` },
    { kind: 'missing', columns: ['t', 'number'], values: ['', '\\'], patterns: ['(?i)n.*'] },
    { kind: 'split', column: 'number', separator: '.', into: [] },
    { kind: 'flatten', column: 'record' },
  ],
  values: [
    choose('i', 'n', 'm', 'd', 'f', 'day', 'nothing', 'number'),
    { kind: 'replace', column: 'n', match: 'whole', find: '5', replacement: '5.5' },
    { kind: 'fill', column: 'm', from: 'column', value: 'i' },
    { kind: 'fill', column: 'nothing', from: 'value', value: '7' },
    { kind: 'missing', columns: ['d', 'f'], values: ['nan', '1.1'] },
    { kind: 'compute', name: 'i', expression: 'i // 2 + length(number)' },
    { kind: 'fill', column: 'day', from: 'median' },
    { kind: 'type', column: 'f', to: 'text' },
    { kind: 'type', column: 'number', to: 'integer', misfits },
  ],
  times: [
    choose('i', 'n', 'm', 'day', 'z', 'ns', 'clock', 'number'),
    ...PARTS.split(' ').map((part) => ({
      kind: 'date-part',
      column: 'z',
      part,
      name: `z ${part}`,
      timeZone: 'America/New_York',
    })),
    { kind: 'date-part', column: 'ns', part: 'second', name: 'ns' },
    { kind: 'date-part', column: 'clock', part: 'minute', name: 'clock' },
    { kind: 'make-date', year: 'i', month: 'n', day: 'n', name: 'made', misfits },
    { kind: 'unix-time', column: 'm', unit: 'seconds', name: 'from decimal' },
    { kind: 'unix-time', column: 'i', unit: 'milliseconds', name: 'from integer', misfits },
    { kind: 'clock', column: 'i', date: 'day', name: 'departs', misfits },
    { kind: 'clock', column: 'number', name: 'time of day', misfits },
  ],
  groups: [
    sort('-t'),
    {
      kind: 'group',
      by: ['b', 'tiny'],
      measures: [
        measure('count'),
        measure('distinct', 'd'),
        measure('sum', 'big'),
        measure('sum', 'i'),
        measure('sum', 'wide'),
        measure('mean', 'n'),
        measure('median', 'f'),
        measure('quantile', 'ts', 0.3),
        measure('min', 'd'),
        measure('max', 's'),
        measure('first', 's'),
        measure('last', 'tags'),
      ],
    },
  ],
  pivot: [{ kind: 'pivot', by: ['share'], column: 'e', measure: measure('count') }],
  'groups that keep their rows, and codes': [
    choose('s', 'n', 'b'),
    { kind: 'group', by: ['b'], measures: [measure('max', 'n')], keepRows: true },
    { kind: 'recode', columns: ['s'] },
  ],
  'neighbouring rows': [
    choose('id', 's', 'n', 'd', 'b'),
    sort('s'),
    { kind: 'previous', by: ['b'], order: ['d'], columns: [{ column: 'id', name: 'before' }] },
    { kind: 'fill', column: 'n', from: 'previous' },
    { kind: 'distinct', columns: ['d', 'b'] },
    { kind: 'limit', rows: 40 },
  ],
  'a sample of items': [
    choose('id', 'tags', 'pairs'),
    { kind: 'limit', rows: 150 },
    { kind: 'unnest', column: 'tags' },
    { kind: 'unnest', column: 'pairs' },
    { kind: 'sample', size: 30, unit: 'percent', seed: 7 },
  ],
  'a full join': [choose('id', 'n', 's'), joined('full')],
  'other joins, and more rows': [
    choose('id', 'n'),
    joined('left'),
    { kind: 'append', table: OTHER },
    { ...joined('anti'), on: [{ left: 's', right: 'word' }] },
    joined('inner'),
  ],
}
