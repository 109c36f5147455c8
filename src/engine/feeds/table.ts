import { existsSync, readdirSync } from 'node:fs'
import type { Api } from '../../contract/api.ts'
import { DEFAULT_CATEGORY, IGNORED } from '../../contract/catalog.ts'
import type { Source } from '../../contract/recipe.ts'

export type TableApi = Pick<
  Api,
  'addStore' | 'setRules' | 'watchStore' | 'removeStore' | 'datasets' | 'removeDatasets'
>

export const hasParts = (folder: string): boolean => existsSync(folder) && readdirSync(folder).length > 0

/** Makes the folder of a feed's parts a watched store with one category. */
export async function tableOf(api: TableApi, folder: string, feedName: string): Promise<Source> {
  const { rules } = await api.addStore(folder)
  const name = rules[0]?.category ?? ([DEFAULT_CATEGORY, IGNORED].includes(feedName) ? 'rows' : feedName)
  if (rules.length === 0) await api.setRules(folder, [{ glob: '*.parquet', category: name }])
  await api.watchStore(folder, true)
  return { path: folder, category: { name } }
}

export async function forgetTable(api: TableApi, folder: string): Promise<void> {
  const own = (await api.datasets()).filter(({ source }) => source.path === folder)
  await api.removeDatasets(own.map(({ id }) => id))
  await api.removeStore(folder)
}
