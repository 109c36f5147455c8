import { workerData } from 'node:worker_threads'
import { BETWEEN_PATHS } from './listing.ts'
import { statUnclaimed, type StatWork } from './stat-files.ts'

const { work, paths }: { work: StatWork; paths: string } = workerData
statUnclaimed(work, paths.split(BETWEEN_PATHS))
