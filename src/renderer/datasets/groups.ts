import type { Dataset } from '../../contract/dataset.ts'
import { SITE_TABLES } from '../../contract/dumps.ts'
import { inNaturalOrder } from '../../contract/text.ts'
import { fileName } from '../ui/format.ts'
import { sourceName } from './describe.ts'
import { tableOf } from './sites.ts'

export interface Group {
  key: string
  /** Empty for loose files. */
  name: string
  isSite: boolean
  members: Dataset[]
}

function placeInSite(dataset: Dataset): number {
  const table = dataset.site && tableOf(dataset)
  return table ? SITE_TABLES.indexOf(table) : SITE_TABLES.length
}

/** Loose files, then each site's tables and each archive's members. By name, so that nothing moves when it is opened. */
export function groupDatasets(datasets: Dataset[]): Group[] {
  const sorted = datasets.toSorted(
    (a, b) => placeInSite(a) - placeInSite(b) || inNaturalOrder(sourceName(a.source), sourceName(b.source)),
  )
  const groups = Map.groupBy(sorted, ({ site, source }) =>
    site ? `site ${site.key}` : source.member ? source.path : '',
  )
  return [...groups]
    .map(([key, members]) => {
      const [{ site }] = members
      return { key, name: site?.name ?? fileName(key), isSite: Boolean(site), members }
    })
    .toSorted((a, b) => inNaturalOrder(a.name, b.name))
}
