import { createHash } from 'node:crypto'
import type { CatalogFile, FilesRequest } from '../../contract/catalog.ts'
import type { DateRange } from '../../contract/recipe.ts'
import type { Input } from '../ingest/table.ts'
import type { ObjectVersion } from '../s3/copies.ts'
import { pathIn } from '../s3/locations.ts'
import type { DatedFile } from './calendar.ts'
import { dateText, rangeTest } from './file-date.ts'
import { FACTS, factsAt, modifiedAt, sizeAt } from './listing.ts'
import { RulePreviewer } from './preview.ts'
import { categoryOf } from './rules.ts'
import type { StoreIndex, StoreRecord } from './store-table.ts'

/** A store's files at one revision. A file goes by its place in the index. */
export class Snapshot {
  readonly record: StoreRecord
  private readonly index: StoreIndex
  private readonly ordered = new Map<string | undefined, number[]>()
  private readonly stamps = new Map<string, string>()
  private rulePreviewer?: RulePreviewer

  constructor({ record, index }: { record: StoreRecord; index: StoreIndex }) {
    this.record = record
    this.index = index
  }

  get previewer(): RulePreviewer {
    return (this.rulePreviewer ??= new RulePreviewer(this.index.paths))
  }

  unmatchedPaths(): string[] {
    return this.index.paths.filter((_, file) => this.index.takenBy[file] === this.record.rules.length)
  }

  /** By date, then by path. Those with no date come first. */
  select(category: string | undefined, range: DateRange = {}): number[] {
    const { paths, dates } = this.index
    const isInRange = rangeTest(range)
    if (!this.ordered.has(category)) {
      const files = [...paths.keys()].filter(
        (file) => category === undefined || this.categoryAt(file) === category,
      )
      this.ordered.set(
        category,
        files.sort((a, b) => dates[a] - dates[b] || (paths[a] < paths[b] ? -1 : 1)),
      )
    }
    return this.ordered.get(category)!.filter((file) => isInRange(dates[file]))
  }

  page({ category, search, offset, limit, ...range }: FilesRequest): { total: number; files: CatalogFile[] } {
    const { paths, dates } = this.index
    const wanted = search?.toLowerCase()
    const found = this.select(category, range).filter(
      (file) => !wanted || paths[file].toLowerCase().includes(wanted),
    )
    const files = found.slice(offset, offset + limit).map((file) => ({
      path: paths[file],
      category: this.categoryAt(file),
      date: dateText(dates[file]),
      bytes: sizeAt(this.index, file),
      modifiedAt: modifiedAt(this.index, file),
    }))
    return { total: found.length, files }
  }

  datedFile(file: number): DatedFile {
    return { path: this.index.paths[file], date: this.index.dates[file], bytes: sizeAt(this.index, file) }
  }

  inputs(category: string, range?: DateRange): Input[] {
    return this.select(category, range).map((file) => {
      const name = this.index.paths[file]
      return { path: pathIn(this.record.path, name), name, date: dateText(this.index.dates[file]) }
    })
  }

  /** In a bucket. */
  objectAt(file: number): ObjectVersion {
    const [bytes, , version] = factsAt(this.index, file)
    return { url: pathIn(this.record.path, this.index.paths[file]), bytes, version }
  }

  objectOf(url: string): ObjectVersion | undefined {
    const file = this.index.paths.indexOf(url.slice(this.record.path.length + 1))
    return file < 0 ? undefined : this.objectAt(file)
  }

  /** Differs if a file of the selection has come, gone, changed or been dated anew. */
  stamp(category: string, { from, to }: DateRange): string {
    const key = JSON.stringify([category, from, to])
    if (!this.stamps.has(key)) {
      const files = this.select(category, { from, to })
      const numbers = new Float64Array(files.length * (FACTS + 1))
      files.forEach((file, at) => {
        numbers.set(factsAt(this.index, file), at * (FACTS + 1))
        numbers[at * (FACTS + 1) + FACTS] = this.index.dates[file]
      })
      const paths = files.map((file) => this.index.paths[file]).join('\0')
      this.stamps.set(key, createHash('sha256').update(paths).update(numbers).digest('base64'))
    }
    return this.stamps.get(key)!
  }

  private categoryAt(file: number): string {
    return categoryOf(this.record.rules, this.index.takenBy[file])
  }
}
