import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { start } from '../engine/service.ts'
import { noSharedData, sharedData } from '../shared-data.ts'

test.skipIf(noSharedData)('the woodworking logs take one click, and open with every row', async () => {
  const expected = JSON.parse(readFileSync(sharedData('expected.json'), 'utf8'))['essentia/diy_woodworking']
  const { api, open } = start()
  const { path: store } = await api.addStore(sharedData('essentia'))
  const rules = await api.proposeRules(store)
  expect(rules).toEqual([
    { glob: 'browse_*.gz', category: 'browse', datePattern: 'YYYYMMDD' },
    { glob: 'purchase_*.gz', category: 'purchase', datePattern: 'YYYYMMDD' },
  ])
  await api.setRules(store, rules)
  const month = { files: 30, first: '2014-09-01', last: '2014-09-30', gaps: 0, undated: 0 }
  expect((await api.stores())[0].categories).toMatchObject([month, month])
  for (const category of ['browse', 'purchase']) {
    const { rhythm, slots } = await api.calendar({ store, category })
    expect([rhythm, slots.length, slots.flatMap(({ flags }) => flags)]).toEqual(['daily', 30, []])
    const { view } = await open({ path: store, category: { name: category } })
    expect(await api.count(view)).toBe(expected[category].rows)
  }
})
