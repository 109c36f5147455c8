import { workerData } from 'node:worker_threads'
import { splitPaths } from './listing.ts'
import { statUnclaimed, type StatWork } from './stat-files.ts'

const { work, paths }: { work: StatWork; paths: string } = workerData
statUnclaimed(work, splitPaths(paths))
