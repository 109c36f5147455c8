import { writeLines } from '../formats/lines/write.ts'

/** These need a small part of the typed formats' code, so their threads start sooner. */
export const lineTasks = { writeLines }
