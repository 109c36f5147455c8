import { join } from 'node:path'
import {
  type Calendar,
  type CategoryName,
  type CategoryProbe,
  type CategorySettings,
  type CategorySummary,
  type CategoryTotals,
  DEFAULT_CATEGORY,
  type Estimate,
  IGNORED,
  type ProbedFacts,
  probedFacts,
} from '../../contract/catalog.ts'
import type { Notice } from '../../contract/dataset.ts'
import { SluiceError } from '../../contract/errors.ts'
import type { DateRange } from '../../contract/recipe.ts'
import type { Input } from '../ingest/table.ts'
import type { ObjectVersion } from '../s3/copies.ts'
import { byteSize, counted } from '../text/words.ts'
import { freeBytes } from '../workspace/disk.ts'
import type { BucketFiles } from './bucket-files.ts'
import { calendarOf } from './calendar.ts'
import type { Catalog } from './catalog.ts'
import { categoryOf } from './rules.ts'
import { checkedSettings } from './settings.ts'
import type { Snapshot } from './snapshot.ts'
import type { StoreRecord } from './store-table.ts'

const AMPLE_ROOM = 100
const NO_FILES = { files: 0, bytes: 0, first: null, last: null, undated: 0, gaps: 0 }

export function settingsOf({ settings }: StoreRecord, category: string): CategorySettings {
  return Object.hasOwn(settings, category) ? settings[category] : { read: {} }
}

export function saveSettings(
  catalog: Catalog,
  { store, category }: CategoryName,
  change: (settings: CategorySettings) => CategorySettings,
): void {
  catalog.table.update(store, (record) => ({
    settings: { ...record.settings, [category]: checkedSettings(change(settingsOf(record, category))) },
  }))
}

/** A category as the index has it now. */
export class Category {
  readonly settings: CategorySettings
  private readonly catalog: Catalog
  private readonly snapshot: Snapshot
  private readonly store: string
  private readonly totals: CategoryTotals

  constructor(catalog: Catalog, { store, category }: CategoryName) {
    this.catalog = catalog
    this.store = store
    this.snapshot = catalog.snapshot(store)
    this.settings = settingsOf(this.snapshot.record, category)
    const { categories } = this.snapshot.record
    const totals = categories.find(({ name }) => name === category)
    if (!totals && category !== DEFAULT_CATEGORY && category !== IGNORED) {
      const names = categories.map(({ name }) => name).filter((name) => name !== IGNORED)
      throw new SluiceError('not-found', `${store} has no category ${category}.`, {
        advice: names.length > 0 ? `It has ${names.join(', ')}.` : 'Add a rule for it.',
      })
    }
    this.totals = totals ?? { name: category, ...NO_FILES }
  }

  summary(): CategorySummary {
    const { rules, datings } = this.snapshot.record
    const own = datings.filter((_, rule) => categoryOf(rules, rule) === this.totals.name)
    const newest = this.files().at(-1)
    return {
      ...this.totals,
      settings: this.settings,
      datePattern: own.flatMap(({ patterns }) => patterns)[0] ?? null,
      dateDoubt: own.find(({ doubt }) => doubt)?.doubt ?? null,
      example: newest === undefined ? null : this.snapshot.datedFile(newest).path,
      probed: newest === undefined ? undefined : this.lastProbe(),
    }
  }

  calendar(): Calendar | null {
    return calendarOf(this.files().map((file) => this.snapshot.datedFile(file)))
  }

  /** As `inputs`, but on this computer: a bucket's objects that are new or have changed are fetched. */
  async fetchedInputs(range: DateRange = {}): Promise<Input[]> {
    const inputs = await this.inputs(range)
    const remote = this.bucketFiles(range)
    if (!remote) return inputs
    await remote.buckets.fetch(remote.bucket, remote.objects, this.totals.name)
    return inputs.map((input) => ({ ...input, path: remote.buckets.copies.pathOf(input.path) }))
  }

  /** The files to read. Fails if there are none, or if they cannot be reached. */
  async inputs(range: DateRange = {}): Promise<Input[]> {
    await this.catalog.requireOnline(this.store)
    if (this.totals.name === IGNORED)
      throw new SluiceError('usage', `The files in ${IGNORED} are in no table.`, {
        advice: 'Give them a category of their own.',
      })
    const files = this.snapshot.inputs(this.totals.name, range)
    if (files.length === 0) throw this.nothingIn(range)
    return files
  }

  /** None for a folder. */
  objects(range: DateRange): ObjectVersion[] {
    return this.bucketFiles(range)?.objects ?? []
  }

  stamp(range: DateRange): string {
    return this.snapshot.stamp(this.totals.name, range)
  }

  /** Says so if a range leaves out files for having no date. */
  rangeNotices(range: DateRange): Notice[] {
    const undated = this.leftOut(range)
    const message = `The range leaves out ${counted(undated, 'file')} without a date.`
    return undated > 0 ? [{ level: 'warning', message }] : []
  }

  async probe(settings: CategorySettings = this.settings): Promise<CategoryProbe> {
    const [inputs, remote] = [await this.inputs(), this.bucketFiles()]
    const found = await this.catalog.scratch.within(async (folder) =>
      remote
        ? (await import('./bucket-files.ts')).probeObjects(remote, inputs, settings, folder)
        : (await import('./probe.ts')).probeFiles(inputs, settings, folder),
    )
    if (settings === this.settings) this.keepProbe(probedFacts(found))
    return found
  }

  async withColumnSpec(spec: string, settings: CategorySettings = this.settings): Promise<CategorySettings> {
    return (await import('./column-spec.ts')).applyColumnSpec(spec, await this.probe(settings), settings)
  }

  async estimate(range: DateRange, exact: boolean, signal?: AbortSignal): Promise<Estimate> {
    await this.catalog.requireOnline(this.store)
    const files = this.files(range)
      .map((file) => this.snapshot.datedFile(file))
      .map(({ path, bytes }) => ({ path: join(this.store, path), bytes }))
    const remote = this.bucketFiles(range)
    const sizes = remote
      ? await (await import('./bucket-files.ts')).estimateObjects(remote, exact, signal)
      : await (await import('./estimate.ts')).estimateFiles(files, exact, signal)
    return {
      files: files.length,
      undated: this.leftOut(range),
      packedBytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
      ...sizes,
      freeBytes: freeBytes(this.catalog.home),
    }
  }

  /** Fails if reading the range would not fit on the drive of `folder`. */
  async requireRoom(range: DateRange, folder: string): Promise<void> {
    const free = freeBytes(folder)
    // Most jobs fit many times over, and need not wait for an estimate.
    if (this.totals.bytes * AMPLE_ROOM < free) return
    const { files, neededBytes } = await this.estimate(range, false)
    if (neededBytes <= free) return
    throw new SluiceError(
      'disk',
      `Reading ${counted(files, 'file')} of ${this.totals.name} needs about ${byteSize(neededBytes)}, but ${folder} has ${byteSize(free)} free.`,
      { advice: 'Free some disk space, or choose a shorter range of dates.' },
    )
  }

  /** Undefined for a folder. How a bucket is reached may change with no new revision. */
  private bucketFiles(range?: DateRange): BucketFiles | undefined {
    const { bucket } = this.catalog.table.get(this.store)
    const objectAt = (file: number): ObjectVersion => this.snapshot.objectAt(file)
    return bucket && { buckets: this.catalog.buckets, bucket, objects: this.files(range).map(objectAt) }
  }

  /** Not from the snapshot, since a probe makes no new revision. */
  private lastProbe(): ProbedFacts | undefined {
    return this.catalog.table.get(this.store).probes?.find(({ category }) => category === this.totals.name)
      ?.facts
  }

  private keepProbe(facts: ProbedFacts): void {
    this.catalog.table.update(this.store, ({ probes = [], categories, revision }) => {
      // The files or settings have changed meanwhile.
      if (revision !== this.snapshot.record.revision) return {}
      const others = new Set(categories.map(({ name }) => name).filter((name) => name !== this.totals.name))
      return {
        probes: [
          ...probes.filter(({ category }) => others.has(category)),
          { category: this.totals.name, facts },
        ],
      }
    })
  }

  private leftOut({ from, to }: DateRange): number {
    return from || to ? this.totals.undated : 0
  }

  private files(range: DateRange = {}): number[] {
    return this.snapshot.select(this.totals.name, range)
  }

  private nothingIn({ from, to }: DateRange): SluiceError {
    const { name, files, first, last } = this.totals
    if (files === 0)
      return new SluiceError('not-found', `${name} holds no files.`, {
        advice: 'Check the glob of its rule.',
      })
    const span = [from && `from ${from}`, to && `up to ${to}`].filter(Boolean).join(' ')
    return new SluiceError('not-found', `${name} has no files ${span}.`, {
      advice: first
        ? `Its files run from ${first} to ${last}.`
        : 'None has a date. Give its rule a date pattern.',
    })
  }
}
