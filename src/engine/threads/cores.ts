import { availableParallelism } from 'node:os'

export const THREADS_VARIABLE = 'SLUICE_THREADS'

/** How many cores a job may keep busy. A cluster's task has only its share of the machine. */
export const usableCores = (): number =>
  Math.min(Math.max(0, parseInt(process.env[THREADS_VARIABLE] ?? '')) || Infinity, availableParallelism())
