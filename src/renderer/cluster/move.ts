import type { Cluster } from '../../contract/cluster.ts'
import type { Dataset } from '../../contract/dataset.ts'
import { plainCopy } from '../../contract/plain-copy.ts'
import { sourceOn, tableOn, withTables } from '../../contract/recipe-file.ts'
import { type TableRef, tableRefOf, tablesIn } from '../../contract/steps.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { tableOf } from '../datasets/sites.ts'
import { type Section, useTabs } from '../datasets/tabs.ts'
import { useReading } from '../opening/reading.ts'
import { useFlights } from '../reports/flights/flights.ts'
import { useReports } from '../reports/reports.ts'
import { useAnalyses } from '../steps/analyses.ts'
import { datasetOf, stepsFrom } from '../steps/tables.ts'

/** Gives the table's dataset in its new place, unless the read failed, which tells why itself. */
async function readOn(
  table: TableRef,
  cluster: Cluster | undefined,
  tab: 'front' | 'none',
): Promise<Dataset | undefined> {
  const datasets = useDatasets()
  const source = sourceOn(table.source, cluster)
  // A category's options are its settings, wherever it is read.
  const options = source.category ? undefined : (datasetOf(table, datasets.all)?.options ?? table.read)
  const isRead = await useReading().read(source, tab, options)
  return isRead ? datasetOf({ source }, datasets.all) : undefined
}

/** Gives the report of `to` the settings of that of `from`, and the other tables that it reads. */
async function moveReport(from: Dataset, to: Dataset): Promise<void> {
  const [flights, reports] = [useFlights(), useReports()]
  const readBeside = async (other?: Dataset): Promise<Dataset | undefined> =>
    other && readOn(tableRefOf(other), to.source.cluster, 'none')
  if (tableOf(from) === 'Posts') {
    reports.changeSettings(to, reports.settingsOf(from))
    await readBeside(useDatasets().siteWith(from).users)
  } else if (from.layout.dump) reports.changeScope(to, reports.scopeOf(from))
  else {
    const settings = flights.settingsOf(from)
    const table = await readBeside(flights.planeTableOf(from))
    flights.change(to, {
      ...settings,
      id: to.id,
      planes: table ? { ...settings.planes!, datasetId: table.id } : null,
    })
  }
}

/** Shows the same source, read in the same way and with the same steps, on a cluster or else on this computer. */
export async function moveDataset(
  from: Dataset,
  cluster: Cluster | undefined,
  section: Section,
): Promise<boolean> {
  const [analyses, tabs] = [useAnalyses(), useTabs()]
  const analysis = analyses.of(from.id).find(({ id }) => id === tabs.find(from.id)?.analysisId)
  const to = await readOn(tableRefOf(from), cluster, 'front')
  if (!to) return false
  tabs.update(to.id, { section })
  if (section === 'report') await moveReport(from, to)
  else if (analysis) {
    for (const table of tablesIn(analysis.steps)) await readOn(table, cluster, 'none')
    const steps = withTables(stepsFrom(to, tableRefOf(from, analysis.steps)), (table) =>
      tableOn(table, cluster),
    )
    const { name, chart, dashboard, model } = analysis
    const content = plainCopy({ steps, chart, dashboard, model })
    const isSame = (other: object): boolean =>
      JSON.stringify({ ...other, ...content }) === JSON.stringify(other)
    const same = analyses.of(to.id).find(isSame)
    if (same) analyses.show(to, same.id)
    else analyses.open(to, { ...content, name })
  }
  return true
}
