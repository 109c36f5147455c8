import { SluiceError } from '../../../contract/errors.ts'
import { namesMatch, type Resolution } from './resolve.ts'
import { declared, type Named } from './schema.ts'

/** What to call the two schemas, such as `the older schema`. */
export interface Sides {
  writer: string
  reader: string
}

export const fieldLabel = (path: string[]): string => (path.length > 0 ? `"${path.join('.')}"` : 'Each row')

/** Why this part of a resolution fails, in sentences. What lies within it is not looked at. */
export function mismatchesOf(resolution: Resolution, path: string[], sides: Sides): string[] {
  const label = fieldLabel(path)
  if (resolution.kind === 'record') {
    return resolution.unfilled.map((field) => {
      const lack = field.default === undefined ? 'no default' : 'a default that does not fit its type'
      return `${fieldLabel([...path, field.originalName])} is not in ${sides.writer}, and has ${lack} in ${sides.reader}.`
    })
  }
  if (resolution.kind === 'enum') {
    const lost = resolution.writer.symbols.filter((_, place) => resolution.places[place] < 0)
    if (lost.length === 0) return []
    return [
      `${label} can be ${lost.join(' or ')} in ${sides.writer}, which ${sides.reader} does not list and has no default for.`,
    ]
  }
  if (resolution.kind !== 'mismatch') return []
  const { writer, reader } = resolution
  if (writer.kind === 'null')
    return [`${label} can be missing in ${sides.writer}, but ${sides.reader} requires a value.`]
  const isRenamed = (reader.kind === 'union' ? reader.branches : [reader]).some(
    (branch) => branch.kind === writer.kind && !namesMatch(writer as Named, branch as Named),
  )
  const hint = isRenamed ? ` The names differ, and there is no alias "${(writer as Named).name}".` : ''
  return [
    `${label} holds ${declared(writer)} in ${sides.writer}, which ${sides.reader} cannot read as ${declared(reader)}.${hint}`,
  ]
}

export const FILE_AND_READER: Sides = { writer: 'the file', reader: 'the reader schema' }

/** The reader adds the file's name. */
export function mismatchError(resolution: Resolution, path: string[]): SluiceError {
  return new SluiceError('usage', mismatchesOf(resolution, path, FILE_AND_READER).join(' '))
}
