import { writeLines } from '../formats/json/write-lines.ts'

/** These need a small part of the typed formats' code, so their threads start sooner. */
export const lineTasks = { writeLines }
