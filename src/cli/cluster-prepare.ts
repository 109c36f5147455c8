import { prepareKit } from '../engine/cluster/ingest/prepare.ts'
import { located } from '../engine/s3/locations.ts'
import { print, terminalMeter, withOrderlyStop } from './terminal.ts'

export async function prepareCommand(target: string): Promise<void> {
  print([await withOrderlyStop((signal) => prepareKit(located(target), terminalMeter(), signal))])
}
