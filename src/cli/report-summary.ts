import type { Site } from '../contract/dumps.ts'
import type { Latency, Overview, Rankings, Tags, Timing } from '../contract/stack-exchange.ts'
import type { WikiReport } from '../contract/wiki.ts'
import { counted, formatCount } from '../engine/text/words.ts'
import { byteSize } from './terminal.ts'

export type WholeSiteReport = { site: Omit<Site, 'key'> } & Overview & Latency & Timing & Tags & Rankings

const UNITS = [
  ['days', 86_400],
  ['hours', 3600],
  ['minutes', 60],
] as const

function duration(seconds: number | null): string {
  if (seconds === null) return 'none'
  const [unit, size] = UNITS.find(([, size]) => seconds >= size * 2) ?? ['seconds', 1]
  return `${(seconds / size).toFixed(1)} ${unit}`
}

function percent(part: number, whole: number): string {
  return whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : 'none'
}

function listed(entries: [string, number][]): string {
  return (
    entries
      .slice(0, 5)
      .map(([name, count]) => `${name} (${formatCount(count)})`)
      .join(', ') || 'none'
  )
}

export function siteSummary(report: WholeSiteReport): string[] {
  const { questions, firstAnswer } = report
  const day = report.answeredWithin.find(({ seconds }) => seconds === 86_400)!
  const waits = [
    firstAnswer.medianSeconds,
    firstAnswer.meanSeconds,
    firstAnswer.p90Seconds,
    firstAnswer.p99Seconds,
  ].map(duration)
  return [
    report.site.name,
    `  ${counted(questions, 'question')}, ${counted(report.answers, 'answer')}, ${counted(report.authors, 'author')}`,
    `  Answered: ${percent(report.answered, questions)}; within a day: ${percent(day.answered, day.eligible)}; accepted: ${percent(report.accepted, questions)}`,
    `  Wait for the first answer: median ${waits[0]}, mean ${waits[1]}, p90 ${waits[2]}, p99 ${waits[3]}`,
    `  Dated at or before their question, and so not used: ${counted(firstAnswer.answersNotAfterQuestion, 'answer')}`,
    `  Top tags: ${listed(report.topTags.map(({ tag, questions }) => [tag, questions]))}`,
  ]
}

export function wikiSummary(name: string, report: WikiReport): string[] {
  const { revisions } = report
  return [
    name,
    `  ${counted(report.pages, 'page')}, ${counted(report.redirects, 'redirect')}, ${counted(revisions, 'revision')}, ${byteSize(report.textBytes)} of text`,
    `  Minor edits: ${percent(report.minorRevisions, revisions)}; anonymous: ${percent(report.anonymousRevisions, revisions)}`,
    `  Top contributors: ${listed(report.topContributors.map(({ name, revisions }) => [name, revisions]))}`,
    '  Revisions by year:',
    ...Object.entries(report.revisionsByYear).map(
      ([year, count]) => `    ${year}  ${formatCount(count).padStart(formatCount(revisions).length)}`,
    ),
  ]
}
