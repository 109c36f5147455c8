import type { TextIngest } from './ingest-text.ts'
import type { InputFile, Lot } from './lot.ts'

/** A larger file is cut into chunks, so that it gets all threads by itself. */
const SMALL_FILE_BYTES = 8 << 20
/** Opening and probing a file takes about as long as reading this much of it. */
export const FILE_COST_BYTES = 4 << 10
const MAX_TASK_BYTES = 4 << 20
const TASKS_PER_THREAD = 4

/** Some files that follow each other, from the place `first`, and how their rows are got. */
export type Step = { first: number; count: number } & (
  { way: 'whole' | 'streamed' } | { way: 'taken'; lot: Lot }
)

export function stepsFor({ files, pool, chunkBytes }: TextIngest, reusable: Map<number, Lot>): Step[] {
  const threads = pool.size
  const cost = (file: InputFile): number => file.size + FILE_COST_BYTES
  const total = files.reduce((sum, file) => sum + cost(file), 0)
  const taskBytes =
    threads === 1 ? MAX_TASK_BYTES : Math.min(MAX_TASK_BYTES, total / threads / TASKS_PER_THREAD)
  const steps: Step[] = []
  for (let first = 0, taskSoFar = 0; first < files.length;) {
    const [lot, last] = [reusable.get(first), steps.at(-1)]
    const way = files[first].size > (chunkBytes ?? SMALL_FILE_BYTES) ? 'streamed' : 'whole'
    if (lot) steps.push({ way: 'taken', first, count: lot.files.length, lot })
    else if (way === 'whole' && last?.way === way && taskSoFar < taskBytes) last.count++
    else steps.push({ way, first, count: 1 })
    taskSoFar = (steps.at(-1) === last ? taskSoFar : 0) + cost(files[first])
    first += lot?.files.length ?? 1
  }
  return steps
}
