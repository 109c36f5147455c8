import { hash } from 'node:crypto'
import { basename } from 'node:path'
import type { BatchRequest, ConversionApi } from '../../contract/conversion.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { FormatComparison } from '../../contract/format-comparison.ts'
import type { Conversion, Job } from '../../contract/jobs.ts'
import type { Output, Recipe } from '../../contract/recipe.ts'
import type { Step } from '../../contract/steps.ts'
import { accessTo } from '../cluster/ingest/access.ts'
import { notOnThisComputer } from '../cluster/table.ts'
import { partsOf, sourceName, type Table } from '../ingest/table.ts'
import { Batches } from '../jobs/batches.ts'
import type { Services } from '../services.ts'
import { filesUnder } from '../recipes/tables.ts'
import { openTable } from '../workspace/readable.ts'
import { filesOf, readingOf, stateOf } from '../workspace/reading.ts'
import type { StoredDataset } from '../workspace/stored-dataset.ts'
import { outputPaths } from './batch-names.ts'
import { chosenColumns } from './columns.ts'
import { checkDestination, stagingFolder } from './destination.ts'
import { outletFor } from './outlet.ts'
import { discardReceipts, type Receipt, resumption } from './receipts.ts'
import { checkSettings } from './settings.ts'
import { sourceGuard } from './source-guard.ts'
import { hasSteps, otherTables } from './steps-input.ts'

/** The columns that the window knows by these names. */
function columnsNamed(
  { columns }: Pick<Table, 'columns'>,
  names = columns.map(({ name }) => name),
): Recipe['columns'] {
  const sourceNames = new Map(columns.map(({ name, sourceName }) => [name, sourceName]))
  return names.map((name) => ({ name, sourceName: sourceNames.get(name) ?? name }))
}

type Owner = Pick<Job, 'datasetId' | 'batchId'> & { receipt?: Receipt }

export function createConversions({ workspace, queue, unfinished, shaper }: Services): ConversionApi {
  const batches = new Batches(queue)

  async function unchanged(id: string): Promise<StoredDataset> {
    const table = workspace.get(id)
    // A category's state is that of its store's index.
    if (table.source.category && (await workspace.stores.isOnline(table.source.path)))
      await workspace.stores.scan(table.source.path, true)
    if ((await stateOf(workspace, table)) !== 'changed') return table
    const name = table.source.category || table.source.query ? sourceName(table.source) : table.source.path
    throw new SluiceError('changed', `${name} has changed since it was read.`, {
      advice: 'Open it again first.',
    })
  }

  async function start(
    given: Recipe,
    { receipt, ...owner }: Owner,
    table?: StoredDataset & { others: Record<string, StoredDataset> },
  ): Promise<Job> {
    using taken = new DisposableStack()
    for (const each of table ? [table, ...Object.values(table.others)] : []) taken.use(workspace.hold(each))
    const outlet = taken.use(await outletFor(workspace, given))
    const recipe = { ...given, output: outlet?.output ?? given.output }
    const cluster =
      table?.source.cluster &&
      (await accessTo(workspace, table.source.cluster, { output: recipe.output.partsTo }))
    const folder = workspace.scratch.create(stagingFolder(recipe.output))
    taken.defer(() => workspace.scratch.remove(folder))
    const inUse = taken.move()
    return queue.start<Conversion>({
      ...owner,
      kind: 'convert',
      title: basename(given.output.path),
      spec: {
        kind: 'convert',
        recipe,
        table,
        folder,
        cluster,
        resuming: { keepIn: workspace.home, receipt },
      },
      stopsInOrder: Boolean(cluster),
      async finish(written, signal, meter) {
        const conversion = (await outlet?.upload(written, signal, meter)) ?? written
        // A dataset's own notices were shown when it was opened.
        return { conversion: table ? { ...conversion, notices: [] } : conversion }
      },
      cleanUp: () => inUse.dispose(),
    })
  }

  async function convert(
    datasetId: string,
    names: string[] | 'nested' | undefined,
    output: Output,
    steps: Step[] = [],
    inBatch?: Omit<Owner, 'datasetId'>,
  ): Promise<Job> {
    const table = await unchanged(datasetId)
    const others = await otherTables(steps, async ({ source }) =>
      unchanged((await openTable(workspace, source)).id),
    )
    const files = await Promise.all([table, ...Object.values(others)].map((each) => filesOf(workspace, each)))
    const recipe: Recipe = {
      version: 1,
      sources: [...files.flat(), ...filesUnder(workspace, { source: table.source, steps })],
      read: table.options,
      steps,
      output: table.onCluster ? { ...output, inParts: true } : output,
    }
    await checkDestination(recipe)
    if (names !== 'nested') {
      // The steps' result has only one name for each column.
      const columns = columnsNamed(hasSteps(steps) ? { columns: [] } : table, names)
      return start({ ...recipe, columns }, { datasetId, ...inBatch }, { ...table, others })
    }
    if (table.onCluster) throw notOnThisComputer(table.onCluster)
    const { sources } = await readingOf(workspace, table.source)
    return start({ ...recipe, sources, steps: [], read: { ...table.options, nested: true } }, { datasetId })
  }

  async function convertEach(request: BatchRequest): Promise<Job> {
    const { inputs, nested, settings, folder } = request
    checkSettings(settings)
    const datasets = inputs.map((input) =>
      'datasetId' in input ? workspace.get(input.datasetId) : undefined,
    )
    const sources = inputs.map((input, place) => ('source' in input ? input : datasets[place]!).source)
    const files = sources.map((source, place) =>
      datasets[place] ? filesOf(workspace, datasets[place]) : partsOf(source),
    )
    // One input's output must not replace another input.
    const guard = sourceGuard((await Promise.all(files)).flat())
    const tasks = outputPaths(sources, folder, settings).map((path, place) => ({
      name: sourceName(sources[place]),
      path,
      async start(batchId: string) {
        const dataset = datasets[place] && (await unchanged(datasets[place].id))
        const asked: Recipe = {
          version: 1,
          sources: partsOf(sources[place]),
          read: { nested },
          output: {
            ...settings,
            path,
            replace: request.replace,
            ...(dataset?.onCluster && { inParts: true }),
          },
        }
        const stored = dataset && [dataset.revision, columnsNamed(dataset)]
        const { done, receipt, replace } = await resumption(workspace.home, asked, stored)
        if (done) return dataset ? { ...done, notices: [] } : done
        const recipe = { ...asked, output: { ...asked.output, replace } }
        await checkDestination(recipe, guard)
        return dataset
          ? convert(dataset.id, undefined, recipe.output, [], { batchId, receipt })
          : start(recipe, { datasetId: '', batchId, receipt })
      },
    }))
    const job = batches.start(request, tasks, () =>
      discardReceipts(
        workspace.home,
        tasks.map(({ path }) => path),
      ),
    )
    unfinished.follow(job, { id: hash('sha256', JSON.stringify([inputs, settings, folder])), batch: request })
    return job
  }

  return {
    convert: (id, names, output, steps) => convert(id, names, output, steps),
    convertEach,
    batchItems: async (id) => batches.items(id),
    cancelBatchItem: (id, place) => batches.cancelItem(id, place),
    async planConversion(id, names, settings, steps = []) {
      const dataset = workspace.get(id)
      const table = hasSteps(steps) ? await (await shaper()).outline(dataset, steps) : dataset
      const { planOutput, stepCaveats } = await import('./plan.ts')
      const chosen = chosenColumns(table, { columns: columnsNamed(table, names) })
      const { picks, ...plan } = await planOutput(table, chosen, settings)
      const ofSteps = table === dataset ? [] : stepCaveats(dataset, table, settings)
      const caveats = [...ofSteps.filter(({ column }) => names.includes(column!)), ...plan.caveats]
      return { ...plan, caveats, fields: picks.map(({ name, type }) => ({ name, type })) }
    },
    async compareFormats(datasetId, request) {
      const table = await unchanged(datasetId)
      const folder = workspace.newWorkFolder()
      return queue.start<FormatComparison>({
        kind: 'compare',
        datasetId,
        title: `Formats for ${sourceName(table.source)}`,
        spec: { kind: 'compare', table, request, folder },
        finish: async (comparison) => ({ comparison }),
        cleanUp: () => workspace.scratch.remove(folder),
      })
    },
  }
}
