// Stands in for trial.ts with a fault at each input, to show that the harness can fail.
import { join } from 'node:path'
import { SluiceError } from '../../src/contract/errors.ts'
import * as trial from './trial.ts'

const refusal = (message) =>
  trial.unlessRefused('input', () => Promise.reject(new SluiceError('damaged', `input ${message}`)))

const FAULTS = [
  async () => new Float64Array(5e8),
  () => trial.unlessRefused('input', async () => [][0].length),
  () => refusal('is damaged at byte 3: Invalid array length.'),
  () => refusal('is damaged.'),
  // In these the reader is given another file than the judge.
  (order) =>
    trial.tryInput({
      ...trial.inputOf({ ...order, reader: 'csv' }, 0),
      path: join(order.seeds, 'other.csv'),
      random: { chance: () => false, pick() {}, below() {} },
    }),
  (order) =>
    trial.tryInput({
      ...trial.inputOf({ ...order, reader: 'bzip2' }, 1),
      path: join(order.seeds, 'other.csv'),
    }),
  async ({ seeds }) => ({ pair: [join(seeds, 'flat.orc'), join(seeds, 'reversed.parquet')] }),
  async () => {
    for (;;);
  },
  async () => process.exit(1),
  async () => {
    for (const held = []; ;) held.push(Buffer.alloc(1 << 26, 1))
  },
]

export const inputOf = (order, number) => ({ order, number })
export const tryInput = ({ order, number }) => FAULTS[number](order)
