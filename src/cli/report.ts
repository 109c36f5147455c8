import type { Cluster } from '../contract/cluster.ts'
import type { Dump } from '../contract/dumps.ts'
import { SluiceError } from '../contract/errors.ts'
import type { Period } from '../contract/period.ts'
import type { ReadOptions, Source } from '../contract/recipe.ts'
import { findDumps, pathsOf } from '../engine/reports/find-dumps.ts'
import { SITE_PARTS, siteReport } from '../engine/reports/stack-exchange/index.ts'
import { wikiReport } from '../engine/reports/wiki/index.ts'
import type { CommandWorkspace } from '../engine/workspace/for-command.ts'
import type { StoredDataset } from '../engine/workspace/stored-dataset.ts'
import { clusterOf } from './inputs.ts'
import { siteSummary, type WholeSiteReport, wikiSummary } from './report-summary.ts'
import { printable, printData, printNotices, reportSetAside, say, terminalMeter } from './terminal.ts'
import { withWorkspace } from './with-workspace.ts'

interface ReportFlags {
  json?: boolean
  from?: string
  to?: string
  tag?: string[]
  trendTag?: string[]
  withoutOwnAnswers?: boolean
  timeZone?: string
  within?: number
  namespace?: number
  cluster?: Cluster
}

function periodOf({ from, to }: ReportFlags): Period | null {
  return from || to ? { from: from ?? '0000-01', to: to ?? '9999-12' } : null
}

async function dumpsOf<Kind extends Dump['kind']>(
  kind: Kind,
  inputs: string[],
): Promise<Extract<Dump, { kind: Kind }>[]> {
  const { dumps, others } = await findDumps(inputs, true)
  const found = dumps.filter((dump): dump is Extract<Dump, { kind: Kind }> => dump.kind === kind)
  const wanted = kind === 'mediawiki' ? 'MediaWiki export' : 'Stack Exchange site with a Posts table'
  if (found.length === 0)
    throw new SluiceError('unsupported', `There is no ${wanted} in ${inputs.join(', ')}.`)
  for (const path of others) say(`Note: What is no ${wanted} in ${path} is passed over.`)
  return found
}

export async function runReport(
  flags: Pick<ReportFlags, 'cluster'>,
  work: (
    workspace: CommandWorkspace,
    read: (source: Source, options?: ReadOptions) => Promise<StoredDataset>,
  ) => Promise<string[] | object>,
): Promise<void> {
  const result = await withWorkspace((workspace) =>
    work(workspace, async (source, options = {}) => {
      const { dataset } = await workspace.read({ ...source, ...clusterOf(flags) }, options, terminalMeter())
      printNotices(dataset.notices.filter(({ level }) => level === 'warning'))
      reportSetAside(dataset)
      return dataset
    }),
  )
  printData(`${Array.isArray(result) ? result.map(printable).join('\n') : JSON.stringify(result, null, 2)}\n`)
}

export async function siteReportCommand(inputs: string[], flags: ReportFlags): Promise<void> {
  const dumps = await dumpsOf('stackexchange', inputs)
  const scope = {
    period: periodOf(flags),
    tags: flags.tag ?? [],
    withoutOwnAnswers: Boolean(flags.withoutOwnAnswers),
    timeZone: flags.timeZone ?? 'UTC',
  }
  await runReport(flags, async (workspace, read) => {
    const sites: WholeSiteReport[] = []
    for (const { site, tables } of dumps) {
      const order = {
        posts: await read(tables.Posts),
        users: tables.Users && (await read(tables.Users)),
        scope,
        withinSeconds: flags.within,
        trendTags: flags.trendTag,
      }
      const report = { site: { name: site.name, address: site.address } }
      for (const part of SITE_PARTS)
        Object.assign(report, await siteReport(await workspace.database(), order, part))
      sites.push(report as WholeSiteReport)
    }
    return flags.json ? (sites.length === 1 ? sites[0] : { sites }) : sites.flatMap(siteSummary)
  })
}

export async function wikiReportCommand(inputs: string[], flags: ReportFlags): Promise<void> {
  const dumps = await dumpsOf('mediawiki', inputs)
  const files = dumps.flatMap(pathsOf)
  // Files that the user names one by one are meant as parts. A folder may hold several dumps that are not.
  if (dumps.length > 1 && inputs.length < files.length) {
    throw new SluiceError('usage', `There are several dumps: ${dumps.map(({ name }) => name).join(', ')}.`, {
      advice: 'Name the files of one of them.',
    })
  }
  const [path, ...parts] = files
  await runReport(flags, async (workspace, read) => {
    const table = await read(parts.length > 0 ? { path, parts } : { path }, { metadataOnly: true })
    const report = await wikiReport(await workspace.database(), table, {
      period: periodOf(flags),
      namespace: flags.namespace ?? null,
    })
    if (report.repeatedRevisions > 0)
      say(`Warning: ${report.repeatedRevisions} revisions are repeats, so the parts overlap.`)
    return flags.json ? report : wikiSummary(dumps[0].name, report)
  })
}
