import { serveTasks } from './serve.ts'
import { typedTasks } from './typed-tasks.ts'

export default serveTasks(typedTasks)
