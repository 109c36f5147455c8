import type { Latency, Overview } from '../../../contract/stack-exchange.ts'
import { formatCount, formatShare } from '../../ui/format.ts'
import { formatAnswered, formatWait, NO_VALUE, shareWithin, UNIT_SECONDS } from '../site/waits.ts'

/** What a comparison needs of one site. */
export interface SiteSummary {
  key: string
  name: string
  overview: Overview
  latency: Pick<Latency, 'firstAnswer' | 'answeredWithin'>
}

/** What it sorts by, and what it shows. */
type Cell = [value: number | null, text: string]

const count = (value: number | null): Cell => [value, value === null ? NO_VALUE : formatCount(value)]
const wait = (seconds: number | null): Cell => [seconds, formatWait(seconds)]
const part = (some: number, all: number): Cell =>
  all ? [some / all, formatShare(some, all)] : [null, NO_VALUE]

function within({ latency }: SiteSummary, seconds: number): Cell {
  const share = shareWithin(latency, seconds)!
  return [share.share, formatAnswered(share)]
}

export const COLUMNS: Record<string, (site: SiteSummary) => Cell> = {
  Questions: ({ overview }) => count(overview.questions),
  Answers: ({ overview }) => count(overview.answers),
  Users: ({ overview }) => count(overview.users),
  Answered: ({ overview }) => part(overview.answered, overview.questions),
  Accepted: ({ overview }) => part(overview.accepted, overview.questions),
  'Median wait': ({ latency }) => wait(latency.firstAnswer.medianSeconds),
  'Mean wait': ({ latency }) => wait(latency.firstAnswer.meanSeconds),
  '90th pct.': ({ latency }) => wait(latency.firstAnswer.p90Seconds),
  'In an hour': (site) => within(site, UNIT_SECONDS.hour),
  'In a day': (site) => within(site, UNIT_SECONDS.day),
}

export interface Order {
  /** A key of `COLUMNS`. Any other sorts by name. */
  column: string
  descending: boolean
}

/** Sites with no value come last either way. */
export function sortSites(sites: SiteSummary[], { column, descending }: Order): SiteSummary[] {
  const sign = descending ? -1 : 1
  if (!(column in COLUMNS)) return sites.toSorted((a, b) => sign * a.name.localeCompare(b.name, 'en'))
  const rank = (site: SiteSummary): number => sign * (COLUMNS[column](site)[0] ?? sign * Number.MAX_VALUE)
  return sites.toSorted((a, b) => rank(a) - rank(b))
}
