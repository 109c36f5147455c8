import { defineStore } from 'pinia'
import { ref, shallowRef } from 'vue'
import type { BatchRequest } from '../../contract/conversion.ts'
import type { Source } from '../../contract/recipe.ts'
import { api, desktop } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { useJobs } from '../jobs/jobs.ts'
import { fileName, formatBytes } from '../ui/format.ts'
import { useToasts } from '../ui/toasts.ts'

export interface BatchEntry {
  name: string
  detail: string
  input: BatchRequest['inputs'][number]
}

type Member = { name: string; bytes?: number | null; source: Source }

const keyOf = ({ input }: BatchEntry): string => JSON.stringify(input)

/** The inputs that are being gathered for a batch, and the batch whose queue is shown. */
export const useBatch = defineStore('batch', () => {
  const datasets = useDatasets()
  const jobs = useJobs()
  const toasts = useToasts()
  const isGathering = ref(false)
  const entries = shallowRef<BatchEntry[]>([])
  const chosen = shallowRef(new Set<BatchEntry>())
  /** How many paths are being listed. */
  const looking = ref(0)
  const shownJobId = ref<string>()

  function add(more: BatchEntry[], areChosen: boolean): void {
    const known = new Set(entries.value.map(keyOf))
    const added = more.filter((entry) => !known.has(keyOf(entry)))
    entries.value = [...entries.value, ...added]
    if (areChosen) chosen.value = chosen.value.union(new Set(added))
  }

  function addMembers(members: Member[], container?: string): void {
    const entryOf = ({ name, bytes, source }: Member): BatchEntry => ({
      name: container ? `${fileName(container)} › ${name}` : name,
      detail: bytes ? formatBytes(bytes) : '',
      input: { source },
    })
    add(members.map(entryOf), true)
  }

  function gather(members: Member[] = []): void {
    ;[entries.value, chosen.value, isGathering.value] = [[], new Set(), true]
    addMembers(members)
  }

  async function addPaths(paths: string[]): Promise<void> {
    looking.value++
    for (const path of paths) {
      const contents = await toasts.attempt(`Cannot add ${fileName(path)}`, () => api.contents(path))
      if (contents?.kind === 'table') addMembers([{ name: fileName(path), source: contents.source }])
      else if (contents) addMembers(contents.members, path)
    }
    looking.value--
  }

  const browse = async (kind: 'files' | 'folder'): Promise<void> =>
    addPaths(await desktop.call('choosePaths', kind))

  /** They come unticked, since few will want them all. */
  function listDatasets(): void {
    const all = datasets.all.map(({ id, name, site }) => ({
      name: site ? `${site.name} › ${name}` : name,
      detail: 'dataset',
      input: { datasetId: id },
    }))
    add(all, false)
  }

  async function start(request: Omit<BatchRequest, 'inputs' | 'folder'>): Promise<void> {
    const [folder] = await desktop.call('choosePaths', 'folder')
    if (!folder) return
    const inputs = entries.value.filter((entry) => chosen.value.has(entry)).map(({ input }) => input)
    const job = await toasts.attempt('Nothing was converted', () =>
      api.convertEach({ ...request, inputs, folder }),
    )
    if (!job) return
    jobs.track(job)
    isGathering.value = false
  }

  return { isGathering, entries, chosen, looking, shownJobId, gather, addPaths, browse, listDatasets, start }
})
