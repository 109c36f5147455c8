import { serveTasks } from './serve.ts'
import { tasks } from './tasks.ts'

export default serveTasks(tasks)
