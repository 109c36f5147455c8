import type { ReadOptions, Source } from '../../contract/recipe.ts'
import type { ColumnProfile } from '../../contract/view.ts'
import { Clusters } from '../cluster/query/clusters.ts'
import type { Profiles } from '../ingest/table.ts'
import type { Meter } from '../jobs/meter.ts'
import { openQueryDatabase, profileColumn } from '../profile/profiler.ts'
import type { Database } from '../query/database.ts'
import { Stash } from '../query/stash.ts'
import type { Shaper } from '../steps/shaper.ts'
import { readNow } from './read-now.ts'
import type { StoredDataset } from './stored-dataset.ts'
import { Workspace } from './workspace.ts'

/** The workspace as one command uses it: everything runs in this process, and `clear` removes what was only for it. */
export class CommandWorkspace {
  /** All that have been read. */
  readonly tables: StoredDataset[] = []
  readonly clusters = new Clusters((needs) => this.workspace.stores.buckets.secrets(needs))
  private readonly workspace: Workspace
  private readonly folders: string[] = []
  private opened?: Promise<Database>

  constructor(home: string) {
    this.workspace = new Workspace(home)
  }

  async read(
    source: Source,
    options: ReadOptions,
    meter: Meter,
  ): Promise<{ dataset: StoredDataset; profiles: Profiles }> {
    const read = await readNow(this.workspace, source, options, this.newFolder(), meter)
    this.tables.push(read.dataset)
    this.clusters.mount(read.dataset)
    return read
  }

  database(): Promise<Database> {
    return (this.opened ??= openQueryDatabase(this.newFolder(), this.clusters, true))
  }

  profile(dataset: StoredDataset, column: string): Promise<ColumnProfile> {
    return profileColumn(this.workspace, dataset, column, null, async (work) => work(await this.database()))
  }

  /** Only if it is stored already. */
  storedProfile({ revision }: StoredDataset, column: string): ColumnProfile | undefined {
    return this.workspace.profile(revision, column)
  }

  async stash(): Promise<Stash> {
    return new Stash(await this.database(), this.newFolder())
  }

  /** It reads the other tables that steps name as `read` does. */
  async shaper(meter: Meter): Promise<Shaper> {
    const [{ jobMegabytes, Shaper }, { Memo }] = await Promise.all([
      import('../steps/shaper.ts'),
      import('../query/memo.ts'),
    ])
    const tables = new Memo(Infinity)
    return Shaper.open(
      this.newFolder(),
      jobMegabytes(),
      ({ source, read = {} }) =>
        tables.get(
          JSON.stringify([source, read]),
          async () => (await this.read(source, read, meter)).dataset,
        ),
      this.clusters,
    )
  }

  clear(): void {
    for (const folder of this.folders) this.workspace.scratch.remove(folder)
    this.workspace.close()
  }

  newFolder(): string {
    this.folders.push(this.workspace.newWorkFolder())
    return this.folders.at(-1)!
  }
}
