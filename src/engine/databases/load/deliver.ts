import { columnTypeOf } from '../../../contract/data-type.ts'
import { SluiceError } from '../../../contract/errors.ts'
import type { DeliverSettings } from '../../../contract/feeds/deliver.ts'
import type { FeedOutcome, FeedPreview } from '../../../contract/feeds/feed.ts'
import { tableLabel } from '../../../contract/feeds/server.ts'
import type { FeedContext, RunContext, TidyContext } from '../../feeds/kind.ts'
import { sourceName } from '../../ingest/table.ts'
import { Meter } from '../../jobs/meter.ts'
import { between, cut } from '../../query/sql.ts'
import { counted } from '../../text/words.ts'
import { appendUnlessThere, clearAfterKill } from './append-once.ts'
import { atTable, checkName, type Load } from './load.ts'
import { planAppend, planNewTable } from './plan.ts'
import { openRows } from './rows.ts'
import { checkSource, readSource } from './source.ts'
import { openTarget, type Target, type TargetColumn } from './target.ts'

const PREVIEW_ROWS = 100
const PREVIEW_CHARACTERS = 200

interface Destination {
  target: Target
  action: Load['action']
  existing?: TargetColumn[]
}

/** Fails before the work if the table may not be loaded. */
async function atDestination<Result>(
  { server, table, ifExists }: DeliverSettings,
  { secrets }: FeedContext,
  work: (destination: Destination) => Promise<Result>,
): Promise<Result> {
  await using target = await openTarget(server, table, secrets)
  checkName(target, table)
  return await atTable(target, table, async () => {
    const existing = await target.describe()
    const action = existing ? ifExists : 'create'
    if (action === 'refuse') {
      throw new SluiceError('exists', `${target.title} already has a table ${tableLabel(table)}.`, {
        advice: 'Choose another name, or choose to replace it or to append to it.',
      })
    }
    await target.check(action)
    return work({ target, action, existing })
  })
}

/** Reads the source, and checks every value against the table. */
async function withLoad<Result>(
  settings: DeliverSettings,
  context: FeedContext,
  meter: Meter,
  work: (load: Load, target: Target, setAside: number) => Promise<Result>,
): Promise<Result> {
  // A refusal should not wait for the reading, nor a connection lie idle through it.
  await atDestination(settings, context, async () => {})
  const { table, setAside, notices } = await readSource(settings.from, context, meter)
  using rows = await openRows(table, context.scratch, context.signal)
  return await atDestination(settings, context, async ({ target, action, existing }) => {
    meter.advance('Checking the values', 0, 0, 0)
    const plan = await (action === 'append'
      ? planAppend(target, rows, existing!)
      : planNewTable(target, rows, settings))
    return work({ ...plan, notices: [...notices, ...plan.notices], action, rows, meter }, target, setAside)
  })
}

export async function testDelivery(settings: DeliverSettings, context: FeedContext): Promise<string[]> {
  await checkSource(settings.from)
  return atDestination(settings, context, async ({ target, action, existing = [] }) => {
    const name = tableLabel(settings.table)
    const width = counted(existing.length, 'column')
    const effects = {
      create: `It has no table ${name}, so a run creates one.`,
      replace: `Its table ${name} has ${width}. A run replaces it.`,
      append: `Its table ${name} has ${width}. A run adds rows to it.`,
    }
    return [`The source is ${sourceName(settings.from.source)}.`, `Reached ${target.title}.`, effects[action]]
  })
}

export function previewDelivery(settings: DeliverSettings, context: FeedContext): Promise<FeedPreview> {
  return withLoad(
    settings,
    context,
    new Meter(),
    async ({ action, columns, sortKey, rows, notices }, target) => {
      const texts = columns.map(({ given }) => cut(given.text, PREVIEW_CHARACTERS))
      const first = await rows.database.rows(
        `SELECT ${texts} FROM ${rows.from} WHERE ${between(0, PREVIEW_ROWS)}`,
      )
      const effect = {
        create: 'a new table',
        replace: 'a table that replaces the one there',
        append: 'the table that is there',
      }
      const message = `Every value of ${counted(rows.count, 'row')} fits. A run loads them into ${effect[action]}.`
      return {
        statement: action === 'append' ? undefined : target.statement(columns, sortKey),
        columns: columns.map(({ name, given, hold }) => ({
          name,
          type: columnTypeOf(hold.kind === 'text' ? { kind: 'text' } : given.type),
        })),
        rows: first as (string | null)[][],
        notices: [{ level: 'info', message }, ...notices],
      }
    },
  )
}

export async function tidyDelivery(
  { server, table }: DeliverSettings,
  { secrets, stateFolder }: TidyContext,
): Promise<void> {
  await using target = await openTarget(server, table, secrets)
  await clearAfterKill(target, stateFolder)
}

export function deliver(settings: DeliverSettings, context: RunContext): Promise<FeedOutcome> {
  return withLoad(settings, context, context.meter, async (load, target, setAside) => {
    const { action, rows, notices } = load
    await clearAfterKill(target, context.stateFolder)
    if (action !== 'append') await target.create(load, context.stateFolder)
    const wasThere = action === 'append' && !(await appendUnlessThere(target, load, context))
    const [name, loaded] = [tableLabel(settings.table), counted(rows.count, 'row')]
    // The rows are in, so nothing may fail the run now.
    const total = action === 'append' ? await target.count().catch(() => undefined) : undefined
    const summaries = {
      create: `Created ${name} with ${loaded}.`,
      replace: `Replaced ${name} with ${loaded}.`,
      append: `${wasThere ? 'The interrupted run had already added' : 'Added'} ${loaded} to ${name}${total === undefined ? '' : `, which now has ${counted(total, 'row')}`}.`,
    }
    return {
      counts: { rows: wasThere ? 0 : rows.count, ...(setAside > 0 && { setAside }) },
      summary: summaries[action],
      notices,
    }
  })
}
