import { beforeEach, expect, test } from 'vitest'
import { mergeReadOptions } from '../../src/contract/recipe.ts'
import { noSharedData, sharedData } from '../shared-data.ts'
import { choice, messagesOf, readSources } from './helpers.ts'

beforeEach(({ skip }) => skip(Boolean(noSharedData), noSharedData || undefined))

/** Opens a file, and takes one offered choice after another. A string is a choice's label. */
async function settled(name, ...choices) {
  const sources = [{ path: sharedData('csv/messy', name) }]
  let options = {}
  let table = await readSources(sources)
  for (const next of choices) {
    options = mergeReadOptions(options, typeof next === 'string' ? choice(table, next) : next)
    table = await readSources(sources, options)
  }
  return table
}

const sumOf = (table, name) => table.column(name).reduce((sum, value) => sum + Number(value), 0)
const typeOf = (table, name) => table.types[table.names.indexOf(name)]

test('spending, with thousands commas and dates that show their order late', async () => {
  const table = await settled('HMRC_spending_over_25000_for_September_2018.csv')
  expect([table.rows.kept, table.column('Date')[0], table.notices]).toEqual([406, '2018-09-03', []])
  expect(sumOf(table, 'Amount')).toBeCloseTo(118461709.02, 2)
})

test('pollen counts, with semicolons and many columns', async () => {
  const table = await settled('Kokad pollen.csv')
  expect([table.rows.kept, table.names.length, table.notices]).toEqual([69, 211, []])
  expect(sumOf(table, 'Age')).toBeCloseTo(937917.3, 2)
})

test('two UTF-16 exports in one file', async () => {
  const kept = await settled('Follows.csv')
  expect(kept.notices.at(-1).examples).toEqual(['line 247: Instagram follows'])
  const table = await settled('Follows.csv', { columns: { Date: { readAs: 'date', misfits: 'set-aside' } } })
  expect([table.types, table.rows]).toEqual([['date', 'integer'], { read: 472, kept: 471, setAside: 1 }])
  expect(sumOf(table, 'Primary')).toBe(6147)
})

test('a row of tags below the header', async () => {
  const table = await settled('HXL_3W_samples_draft_Multilingual.csv', 'Skip it')
  expect([table.rows.kept, typeOf(table, 'Fecha del informe'), typeOf(table, 'Código de provincia')]).toEqual(
    [34, 'date', 'integer'],
  )
  expect(messagesOf(table, 'warning')).toEqual([])
})

test("an instrument's notes above its readings, in Chinese", async () => {
  const table = await settled('PLA_6%Talc-1hz.csv', 'gb18030')
  expect([table.names[0], table.rows.kept, table.cells[0]]).toEqual([
    '##Temp./°C',
    365,
    ['21.56102', '0.88667', '0.056564', '5353.10596', '302.79184'],
  ])
})

test('Mac Roman with CR line ends', async () => {
  const table = await settled('Speaking_Tool.csv', 'macintosh')
  expect([table.rows.kept, table.column('happy birthday')[1]]).toEqual([11, 'Gëzuar Ditëlindjen'])
})

test('Shift JIS in one name', async () => {
  const table = await settled('dbpj_female_fbg.csv', 'shift_jis')
  expect([table.names[1], table.column('(Intercept)')[0], table.notices]).toEqual([
    '対象リスク',
    '-24.0413892458293',
    [],
  ])
})

test('expenses, with a title, two header rows and a total', async () => {
  const name = 'business_expenses_apr_jun_14_peter_lewis.csv'
  const table = await settled(name, 'Join it to the names', 'Skip it', {
    columns: { 'Total Cost': { readAs: 'amount' } },
  })
  expect([table.rows.kept, table.names[3], table.column('Dates')[1]]).toEqual([8, 'Travel Air', '2014-04-09'])
  expect(sumOf(table, 'Total Cost')).toBeCloseTo(270.1, 2)
})

test('funds, in Cyrillic, with a row of codes below the header', async () => {
  const table = await settled('load_fund_structure_data.csv', 'Keep windows-1251', 'Skip it', 'Day first')
  expect([table.rows.kept, table.cells[1].slice(0, 4)]).toEqual([
    18,
    ['ИПИФ "Табыс"', '93', '2011-04-01', '43.66'],
  ])
  expect(messagesOf(table, 'warning')).toEqual([])
})

test("ministers' travel, whose last rows are sparse and still data", async () => {
  const table = await settled(
    'ministers-overseas-travel-jan-mar-2013.csv',
    'Convert: dot is the decimal mark',
  )
  expect([table.rows.kept, sumOf(table, table.names[6])]).toEqual([8, 7742])
  expect(messagesOf(table, 'warning')).toEqual(['Skipped 3 lines above the table.'])
})

test('occupations, under eleven lines of titles', async () => {
  const table = await settled('soc_structure_2010.csv')
  expect([table.rows.kept, table.names[0], table.cells[0]]).toEqual([
    1421,
    'Major Group',
    ['11-0000', null, null, null, 'Management Occupations'],
  ])
  expect(messagesOf(table, 'warning')).toEqual(['Skipped 11 lines above the table.'])
})

test('staff, under three header rows with merged cells', async () => {
  const table = await settled('workforce-management-information-dft_201706.csv', 'Join them to the names')
  expect([table.rows.kept, table.column('Payroll staff EO Full-time equivalent')[0]]).toEqual([10, '268.42'])
  expect(sumOf(table, 'Payroll staff AO/AA Headcount')).toBe(5970)
})
