import type { checkTasks } from './check-task.ts'
import type { convertTasks } from './convert-task.ts'
import type { textTasks } from './text-tasks.ts'
import type { typedTasks } from './typed-tasks.ts'
import type { wholeTasks } from './whole-task.ts'

/** What executors can do. Each takes the round's common part, its own input, and the attempt. */
export type Tasks = typeof checkTasks &
  typeof convertTasks &
  typeof textTasks &
  typeof typedTasks &
  typeof wholeTasks

const text = async (): Promise<typeof textTasks> => (await import('./text-tasks.ts')).textTasks
const typed = async (): Promise<typeof typedTasks> => (await import('./typed-tasks.ts')).typedTasks

/** Each task is a process of its own, so it loads only what it needs. */
export const TASK_MODULES: { [Name in keyof Tasks]: () => Promise<Pick<Tasks, Name>> } = {
  check: async () => (await import('./check-task.ts')).checkTasks,
  whole: async () => (await import('./whole-task.ts')).wholeTasks,
  draft: text,
  finish: text,
  transcode: typed,
  plan: typed,
  cast: typed,
  convert: async () => (await import('./convert-task.ts')).convertTasks,
}
