import { beforeAll, expect, test } from 'vitest'
import { newFolder } from '../engine/helpers.ts'
import { campaign } from './campaign.ts'
import { SEEDS, writeSeeds } from './seeds.ts'
import { converted } from './trial.ts'

const seeds = newFolder()
beforeAll(() => writeSeeds(seeds, converted))

test.each(Object.keys(SEEDS))('damaged %s ends in the right rows or a clear error', async (reader) => {
  const count = /parquet|excel/.test(reader) ? 50 : 120
  const { faults, agreed } = await campaign(seeds, { reader, seeds, count })
  expect(faults).toEqual([])
  // The judges have had their say, or else the checksums have.
  expect(agreed).toBeGreaterThan(0)
})

test('the harness notices each kind of fault', async () => {
  const trial = new URL('planted.ts', import.meta.url).href
  const { faults } = await campaign(seeds, { seeds, trial, count: 10, cpuSeconds: 3 })
  expect(faults.map(({ fault }) => fault)).toEqual(
    [
      /asks for 4000000000 bytes/,
      /TypeError/,
      /^raw:/,
      /no place is named/,
      /this record is lost/,
      /the checksums/,
      /it differs: id/,
      /hangs/,
      /the process ends/,
      /fills the memory/,
    ].map((words) => expect.stringMatching(words)),
  )
})
