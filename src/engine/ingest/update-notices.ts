import { typeLabel } from '../../contract/columns.ts'
import type { Notice } from '../../contract/dataset.ts'
import { counted } from '../text/words.ts'
import type { Donor } from './donor.ts'
import type { FinalColumn } from './findings.ts'
import type { InputFile, Lot } from './lot.ts'

const MAX_NAMES = 10

export interface Update {
  donor: Donor
  files: InputFile[]
  /** The lots that were taken over, and those of them that then had to be read again. */
  taken: Lot[]
  redone: Lot[]
  /** The columns that made it so. */
  outdated: FinalColumn[]
}

const fileCount = (lots: Lot[]): number => lots.reduce((sum, { files }) => sum + files.length, 0)

function whyRedone({ donor, redone, outdated }: Update): Notice[] {
  if (redone.length === 0) return []
  const changes = outdated.map(({ key, column, whyJson }) => {
    if (whyJson) return `${column.name} became JSON text`
    const [was, now] = [typeLabel(donor.types.get(key) ?? { kind: 'empty' }), typeLabel(column.type)]
    return was === now
      ? `${column.name} is read in another way`
      : `${column.name} changed from ${was} to ${now}`
  })
  const more = changes.length > 3 ? `, as did ${counted(changes.length - 3, 'other column')}` : ''
  const count = fileCount(redone)
  const message = `${changes.slice(0, 3).join(', ') || 'The shape of the records changed'}${more}, so ${counted(count, 'earlier file')} ${count === 1 ? 'was' : 'were'} read again.`
  return [
    {
      level: 'warning',
      message,
      examples: outdated.slice(0, MAX_NAMES).map(({ column }) => `${column.name}: ${column.reason}`),
    },
  ]
}

export function resumedNotice(takenOver: number, total: number): Notice {
  const rest = takenOver < total ? `, and ${counted(total - takenOver, 'file')} read now` : ''
  const message = `Went on from an interrupted read: ${counted(takenOver, 'finished file')} taken over${rest}.`
  return { level: 'info', isUpdate: true, isResumed: true, message }
}

/** Says what was read to bring an earlier table up to date. */
export function updateNotices(update: Update): Notice[] {
  const { donor, files, taken, redone } = update
  const kept = fileCount(taken) - fileCount(redone)
  if (donor.isInterrupted) return kept > 0 ? [resumedNotice(kept, files.length)] : []
  const stamps = new Map(donor.lots.flatMap((lot) => lot.files.map(({ name, stamp }) => [name, stamp])))
  const added = files.filter(({ name }) => !stamps.has(name))
  const changed = files.filter(({ name, stamp }) => (stamps.get(name) ?? stamp) !== stamp)
  const unchanged = files.length - added.length - changed.length
  const counts: [number, string][] = [
    [added.length, 'new file'],
    [changed.length, 'changed file'],
    [unchanged - fileCount(taken) + fileCount(redone), 'unchanged file'],
  ]
  const read = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun))
  const sentences = [
    read.length > 0 ? `Read ${new Intl.ListFormat('en-GB').format(read)}.` : 'No file had to be read.',
    ...(kept > 0 ? [`The rows of ${counted(kept, 'file')} were stored already.`] : []),
  ]
  const examples = [...added, ...changed].slice(0, MAX_NAMES).map(({ name }) => name)
  return [...whyRedone(update), { level: 'info', isUpdate: true, message: sentences.join(' '), examples }]
}
