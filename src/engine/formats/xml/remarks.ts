import type { Notice } from '../../../contract/dataset.ts'
import { counted } from '../../text/words.ts'
import type { XmlNode } from './tree.ts'

// What is not read gets a remark. Each kind but the first two is followed by a path.
export const STRAY_TEXT = 'text'
const OTHER_NAMES = 'others'
const SKIPPED = 'element '
const SKIPPED_WITHIN = 'within '
const ENCLOSING = 'enclosing '

/** Ids may serve as names, and each would be a kind. */
const MOST_KINDS = 100

/** The kind of remark for an element outside the records, if it needs one. `expected` is a path that needs none. */
export function kindOfUnread(
  node: XmlNode,
  startTag: () => string,
  recordPath: string,
  expected?: string,
): string | null {
  const parent = node.parent!
  if (node.place === 'beside') return node.path() === expected ? null : SKIPPED + node.path()
  if (parent.place === 'beside') return parent.path() === expected ? null : SKIPPED_WITHIN + node.path()
  const hasFields = node.place === 'above' && node.depth > 1 && /\s(?!xmlns)\S+=/.test(startTag())
  return hasFields
    ? ENCLOSING +
        recordPath
          .split('/')
          .slice(0, node.depth + 1)
          .join('/')
    : null
}

/** Past a number of kinds, new names are counted together. What lies within an element is covered by its remark. */
export function limitedKind(kind: string, known: ReadonlyMap<string, unknown>): string | null {
  if (known.size < MOST_KINDS || known.has(kind) || kind.startsWith(ENCLOSING)) return kind
  return kind.startsWith(SKIPPED) ? OTHER_NAMES : null
}

export function describeRemark(kind: string, count: number): Notice | null {
  if (kind === STRAY_TEXT)
    return { level: 'warning', message: `Skipped ${counted(count, 'piece')} of text between the records.` }
  if (kind === OTHER_NAMES)
    return {
      level: 'warning',
      message: `Skipped ${counted(count, 'element')} of other names, outside the records.`,
    }
  const path = kind.slice(kind.indexOf(' ') + 1)
  if (kind.startsWith(ENCLOSING)) {
    const [recordPath, rowElement] = [
      path.slice(0, path.lastIndexOf('/')),
      path.slice(path.lastIndexOf('/') + 1),
    ]
    const message = `The attributes of ${counted(count, `<${recordPath}> element`)} around the records are not read.`
    return {
      level: 'warning',
      message,
      choices: [{ label: 'Add them to each row', change: { recordPath, rowElement } }],
    }
  }
  const message = `Skipped ${counted(count, `<${path}> element`)}, outside the records.`
  if (count > 1)
    return {
      level: 'warning',
      message,
      choices: [{ label: 'Read these instead', change: { recordPath: path } }],
    }
  return kind.startsWith(SKIPPED) ? { level: 'info', message } : null
}
