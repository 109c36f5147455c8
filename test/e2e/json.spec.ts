import { expect, test } from './sluice.ts'

test('opens records under a key, with long numbers and nested values whole', async ({ sluice }) => {
  const records = '{"id":12345678901234567891,"user":{"name":"Ann","tags":["a"]}},{"id":2,"user":null}'
  await sluice.open(sluice.write('page.json', `{"total":2,"items":[${records}]}`))
  await expect(sluice.rowsShown).toHaveText('2 rows')
  await expect(sluice.cell(1, 1)).toHaveText('12345678901234567891')
  await expect(sluice.cell(1, 2)).toHaveText('{"name":"Ann","tags":["a"]}')
})
