import { BookOpen, ChevronRight, Database, Layers, SunMoon, Table2, Waypoints } from '@lucide/vue'
import { computedAsync } from '@vueuse/core'
import { computed, type ComputedRef } from 'vue'
import { COMMANDS } from '../../contract/commands.ts'
import { type Theme, THEMES } from '../../contract/desktop.ts'
import { useCatalog } from '../catalog/catalog.ts'
import { desktop } from '../connection/client.ts'
import { useDatasets } from '../datasets/datasets.ts'
import { datasetTitle } from '../datasets/sites.ts'
import { useTabs } from '../datasets/tabs.ts'
import { useFeeds } from '../feeds/feeds.ts'
import { useHelp } from '../help/help.ts'
import { counted } from '../ui/format.ts'
import { keysOf, offeredCommands, runCommand } from './commands.ts'
import { offeredEntries, type PaletteEntry } from './palette.ts'

const grouped = (
  group: string,
  icon: PaletteEntry['icon'],
  entries: Omit<PaletteEntry, 'group' | 'icon'>[],
): PaletteEntry[] => entries.map((entry) => ({ ...entry, group, icon }))

/** All that can be done or gone to from where the user is. */
export function usePaletteEntries(): ComputedRef<PaletteEntry[]> {
  const catalog = useCatalog()
  const datasets = useDatasets()
  const feeds = useFeeds()
  const help = useHelp()
  const tabs = useTabs()
  const pages = computedAsync(async () => (await import('../help/manual.ts')).PAGES, [])

  const commands = (): PaletteEntry[] =>
    grouped(
      'Commands',
      ChevronRight,
      offeredCommands.value
        .filter((command) => command !== 'show-palette')
        .map((command) => ({
          name: COMMANDS[command].label,
          note: keysOf(command),
          also: COMMANDS[command].also,
          run: () => runCommand(command),
        })),
    )

  const tables = (): PaletteEntry[] =>
    grouped(
      'Datasets',
      Table2,
      datasets.all.map((dataset) => ({
        name: datasetTitle(dataset),
        note: counted(dataset.rows.kept, 'row'),
        run: () => tabs.show(dataset.id, dataset.source),
      })),
    )

  const stores = (): PaletteEntry[] =>
    catalog.stores.flatMap(({ path, name: store, categories }) => [
      ...grouped('Catalog', Database, [{ name: store, also: 'store', run: () => catalog.showStore(path) }]),
      ...grouped(
        'Catalog',
        Layers,
        categories.map(({ name, files }) => ({
          name,
          note: `${counted(files, 'file')} in ${store}`,
          also: `category ${store}`,
          run: () => catalog.showCategory({ store: path, category: name }),
        })),
      ),
    ])

  const themes = grouped(
    'Theme',
    SunMoon,
    (Object.keys(THEMES) as Theme[]).map((theme) => ({
      name: `${THEMES[theme]} theme`,
      run: () => desktop.call('setTheme', theme),
    })),
  )

  return computed(() => [
    ...tables(),
    ...stores(),
    ...grouped(
      'Feeds',
      Waypoints,
      feeds.all.map(({ id, name }) => ({ name, run: () => feeds.show(id) })),
    ),
    ...commands(),
    ...offeredEntries(),
    ...themes,
    ...grouped(
      'Manual',
      BookOpen,
      pages.value.map(({ name, title }) => ({
        name: title,
        note: 'Manual',
        also: 'help',
        run: () => help.show({ page: name }),
      })),
    ),
  ])
}
