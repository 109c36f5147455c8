import { SluiceError } from '../../../contract/errors.ts'
import { mismatchesOf, type Sides } from './mismatches.ts'
import { partsOf, resolveSchemas } from './resolve.ts'
import { type AvroType, parseSchema } from './schema.ts'

const OLDER = 'the older schema'
const NEWER = 'the newer schema'

function parsed(json: unknown, side: string): AvroType {
  try {
    return parseSchema(json)
  } catch (error) {
    throw new SluiceError('usage', `Sluice cannot use ${side}: ${(error as Error).message}.`)
  }
}

function reasons(writer: AvroType, reader: AvroType, sides: Sides): string[] {
  const parts = partsOf(resolveSchemas(writer, reader))
  return [...new Set(parts.flatMap(({ resolution, path }) => mismatchesOf(resolution, path, sides)))]
}

/**
 * Takes two schemas as parsed JSON. `backward` says why the newer cannot read all of the older's data, and `forward`
 * why the older cannot read the newer's. No reason means compatible.
 */
export function compareAvroSchemas(
  older: unknown,
  newer: unknown,
): { backward: string[]; forward: string[] } {
  const [before, after] = [parsed(older, OLDER), parsed(newer, NEWER)]
  return {
    backward: reasons(before, after, { writer: OLDER, reader: NEWER }),
    forward: reasons(after, before, { writer: NEWER, reader: OLDER }),
  }
}
