import { type Failure, toFailure } from '../../contract/errors.ts'

export type Tasks = Record<string, (input: never) => unknown>
export type Outcome = { value: unknown } | { failure: Failure }

/** What a worker file exports. Errors return as data, since a thrown one would lose its kind on the way. */
export function serveTasks(tasks: Tasks): (order: { name: string; input: never }) => Promise<Outcome> {
  return async ({ name, input }) => {
    try {
      return { value: await tasks[name](input) }
    } catch (error) {
      return { failure: toFailure(error) }
    }
  }
}
