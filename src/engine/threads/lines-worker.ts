import { lineTasks } from './line-tasks.ts'
import { serveTasks } from './serve.ts'

export default serveTasks(lineTasks)
