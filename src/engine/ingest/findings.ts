import { isDeepStrictEqual } from 'node:util'
import type { Column, OddValue } from '../../contract/columns.ts'
import type { Notice } from '../../contract/dataset.ts'

import type { ColumnOptions, ReadOptions } from '../../contract/recipe.ts'
import { decide, type Decision, nearMiss } from '../columns/decide.ts'
import { type Evidence, mergeEvidence, NO_EVIDENCE } from '../columns/evidence.ts'
import { type Level, listDepthOf } from '../columns/nesting.ts'
import { columnNotices, withSharedDoubts } from '../columns/notices.ts'
import { BY_CONVENTION } from '../columns/traits.ts'
import type { TextFormatName } from '../formats/table.ts'
import type { ChunkResult, ColumnResult, Encoded } from './encode-chunk.ts'
import { levelsOf, nameColumns, type NamedColumn } from './naming.ts'
import type { Knowledge } from './scanned-chunk.ts'
import { gatherStructs, leavesOf } from './structs.ts'

/** A column, or a leaf of one, as the whole source shows it to be. */
export interface FinalColumn {
  key: string
  column: Column
  decision: Decision
  levels: string
  options: ColumnOptions
  evidence: Evidence
  path?: Level[]
  whyJson?: string
  /** For a column that has structs. Its key is that of the first. */
  leaves?: FinalColumn[]
}

/** What is kept of a row group's column, to tell later whether it has to be redone. */
export interface Written extends Encoded {
  holds: 'nothing' | 'text-only' | 'values' | 'values-by-convention'
}

function writtenAs({ encoded, evidence }: ColumnResult): Written {
  if (evidence.values === 0)
    return { ...encoded, holds: evidence.blanks > 0 || evidence.markers.length > 0 ? 'text-only' : 'nothing' }
  const byConvention = encoded.reading && evidence.fits[encoded.reading]!.traits & BY_CONVENTION
  return { ...encoded, holds: byConvention ? 'values-by-convention' : 'values' }
}

/** A wide table holds this for millions of chunks, so it shares what is as in the row group before. */
export function writtenOf({ columns }: ChunkResult, before?: Map<string, Written>): Map<string, Written> {
  const written = new Map<string, Written>()
  let shared = 0
  for (const [key, column] of columns) {
    const [own, earlier] = [writtenAs(column), before?.get(key)]
    const isSame = isDeepStrictEqual(own, earlier)
    written.set(key, isSame ? earlier! : own)
    shared += Number(isSame)
  }
  return shared === written.size && shared === before?.size ? before : written
}

/** Whether writing the column again, as it was finally decided, would give the same values. */
export function isCurrent({ type, reading, levels, holds }: Written, final: FinalColumn): boolean {
  if (levels !== final.levels) return false
  if (holds === 'nothing') return true
  if (holds === 'text-only') return (type.kind === 'text') === (final.decision.type.kind === 'text')
  return (
    isDeepStrictEqual(type, final.decision.type) && (holds === 'values' || reading === final.decision.reading)
  )
}

export function emptyKnowledge(keys: string[] = []): Knowledge {
  return { evidence: new Map(keys.map((key) => [key, NO_EVIDENCE])), repeated: new Set(), varied: new Set() }
}

/** `options` go by key. */
export function mergeKnowledge(
  known: Knowledge,
  more: Pick<Knowledge, 'evidence' | 'repeated'>,
  options: Map<string, ColumnOptions>,
): void {
  for (const path of more.repeated) known.repeated.add(path)
  for (const [key, evidence] of more.evidence)
    known.evidence.set(
      key,
      mergeEvidence(known.evidence.get(key) ?? NO_EVIDENCE, evidence, options.get(key) ?? {}),
    )
}

/** Adds what a chunk showed to what is known of the table, and of its own lot. `locate` places a line of the chunk. */
export function learn(
  known: Knowledge,
  ofLot: Knowledge,
  { columns, keys, repeated }: ChunkResult,
  locate: (line: number) => Omit<OddValue, 'value'>,
): void {
  const evidence = new Map(keys.map((key) => [key, columns.get(key)!.evidence]))
  const options = new Map(keys.map((key) => [key, columns.get(key)!.encoded.options]))
  for (const { fits } of evidence.values()) {
    // Two readings may share one fit.
    for (const { odd } of new Set(Object.values(fits)))
      for (const value of odd) Object.assign(value, locate(value.line))
  }
  for (const knowledge of [known, ofLot]) mergeKnowledge(knowledge, { evidence, repeated }, options)
  for (const [key, { varied }] of columns) {
    if (varied) known.varied.add(key)
    else known.varied.delete(key)
  }
}

function whyList(key: string, lists: string[]): string {
  if (lists.length === 0) return ''
  return lists.includes(key)
    ? ' It is split into a list.'
    : ` It is a list because <${lists.at(-1)!.split('/').at(-1)}> repeats.`
}

export function namesOf(
  known: Knowledge,
  format: TextFormatName,
  options: ReadOptions,
): Map<string, NamedColumn> {
  return nameColumns(format, [...known.evidence.keys()], known.repeated, options)
}

export function finalLeaves(known: Knowledge, format: TextFormatName, options: ReadOptions): FinalColumn[] {
  const named = [...namesOf(known, format, options)]
  // Chunks that disagree on a shape make a leaf that none of them had.
  const evidenceOf = (key: string): Evidence => known.evidence.get(key) ?? NO_EVIDENCE
  const holdsSomething = (key: string): boolean => evidenceOf(key).values + evidenceOf(key).markers.length > 0
  const lastFilled = named.findLastIndex(([key]) => holdsSomething(key))
  return named.flatMap(([key, leaf], index) => {
    const { name, optional, options: chosen, lists = [], path, whyJson } = leaf
    // A delimited file's empty column is only dropped from the end, so that the others keep their places.
    if (
      optional &&
      !chosen.leaveOut &&
      !holdsSomething(key) &&
      (format !== 'delimited' || index > lastFilled)
    )
      return []
    const evidence = evidenceOf(key)
    const decision = decide(evidence, chosen)
    const listDepth = path ? listDepthOf(path) : lists.length
    const column: Column = {
      name,
      sourceName: name,
      type: listDepth > 0 ? { ...decision.type, listDepth } : decision.type,
      reason: whyJson ?? decision.reason + whyList(key, lists),
      examples: evidence.examples,
      missingMarkers: [
        ...new Set([...(decision.type.kind === 'text' ? [] : evidence.markers), ...(chosen.missing ?? [])]),
      ],
      gaps: whyJson ? undefined : Object.entries(evidence.gaps),
      oddValues: decision.type.kind === 'text' ? nearMiss(evidence, chosen)?.fit.odd : undefined,
    }
    return [{ key, column, decision, levels: levelsOf(leaf), options: chosen, evidence, path, whyJson }]
  })
}

export function finalColumns(known: Knowledge, format: TextFormatName, options: ReadOptions): FinalColumn[] {
  return gatherStructs(finalLeaves(known, format, options))
}

export function noticesOfColumns(columns: FinalColumn[], dotIsDecimal: boolean): Notice[] {
  const leaves = leavesOf(columns)
  const notices = leaves.flatMap(
    ({ column: { sourceName: name }, evidence, decision, options, whyJson }): Notice[] =>
      whyJson
        ? [{ level: 'info', column: name, message: `${name} is text. ${whyJson}` }]
        : columnNotices(name, evidence, decision, options, dotIsDecimal),
  )
  const doubts = leaves.map(({ column, decision, whyJson }) => ({
    column: column.sourceName,
    doubt: whyJson ? undefined : decision.doubt,
  }))
  return withSharedDoubts(doubts, notices)
}
