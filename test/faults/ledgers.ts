import { hash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

const HEADER = 'id,part,edition,note\n'

/** Differs for each time that a file is written, and is always as long. */
export const editionOf = (number) => `e${String(number).padStart(5, '0')}x`

/**
 * Synthetic CSV of about 50 bytes a row, and what converting it to CSV must give. Odd editions have a row to set
 * aside, so that an output and a listing of different editions show.
 */
export function ledger(rows, number, salt = 0) {
  const edition = editionOf(number)
  let body = ''
  for (let id = 0; id < rows; id++)
    body += `${id},${id % 7},${edition},entry ${Math.imul(id + salt * rows, 2654435761) >>> 0} of the synthetic ledger\n`
  const hasRejects = number % 2 === 1
  const extra = hasRejects ? `1,2,${edition},one field,too many\n` : ''
  return { rows, edition, body, hasRejects, text: HEADER + body + extra, kept: HEADER + body }
}

export const merged = (ledgers) => HEADER + ledgers.map(({ body }) => body).join('')

export const digest = (text) => hash('sha1', text)

export const namesBelow = (folder) =>
  existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : []

/** Differs once anything below the folder has been written to, added or removed. */
export const stateOfFiles = (folder) =>
  namesBelow(folder).map((name) => {
    const stats = statSync(join(folder, name), { bigint: true })
    return stats.isFile() ? `${name} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}` : name
  })

/** What is wrong with an output that should be one of some ledgers, whole and with its own listing. */
export function faultsOfOutput(path, candidates) {
  if (!existsSync(path)) return [`${path} is absent`]
  const text = readFileSync(path, 'utf8')
  const found = candidates.find(({ kept }) => kept === text)
  if (!found) return [`${path} is not whole`]
  const listing = `${path}.rejects.csv`
  const isOwn = existsSync(listing)
    ? readFileSync(listing, 'utf8').includes(found.edition)
    : !found.hasRejects
  return isOwn ? [] : [`${path} does not have its own listing`]
}
