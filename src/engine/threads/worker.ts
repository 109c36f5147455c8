import { type Failure, toFailure } from '../../contract/errors.ts'
import { type TaskName, tasks } from './tasks.ts'

export type Outcome = { value: unknown } | { failure: Failure }

/** Errors return as data, since a thrown one would lose its kind on the way. */
export default async function runTask({ name, input }: { name: TaskName; input: never }): Promise<Outcome> {
  try {
    return { value: await tasks[name](input) }
  } catch (error) {
    return { failure: toFailure(error) }
  }
}
