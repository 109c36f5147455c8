import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { withLatest } from '../../contract/lists.ts'
import type { OpenedRecipe, RecipeFile } from '../../contract/recipe-file.ts'
import { api, desktop } from '../connection/client.ts'
import { useFeeds } from '../feeds/feeds.ts'
import { fileName } from '../ui/format.ts'
import { useToasts } from '../ui/toasts.ts'

export interface Saving {
  recipe: RecipeFile
  /** For the file's name. */
  stem: string
}

export const useRecipes = defineStore('recipes', () => {
  const feeds = useFeeds()
  const toasts = useToasts()
  /** The first is under review. */
  const waiting = shallowRef<OpenedRecipe[]>([])
  const saving = shallowRef<Saving>()

  async function review(paths: string[]): Promise<void> {
    for (const path of paths) {
      const opened = await toasts.attempt(
        `Cannot open ${fileName(path)}`,
        async () => (await api.readFeedRecipe(path)) ?? api.readRecipe(path),
      )
      if (!opened) continue
      if ('feed' in opened) feeds.offered = withLatest(feeds.offered, opened)
      else waiting.value = withLatest(waiting.value, opened)
      void desktop.call('addRecent', path)
    }
  }

  /** Reviews the recipes among the paths, and gives the rest. */
  async function takeFrom(paths: string[]): Promise<string[]> {
    const found = (await toasts.attempt('Nothing was opened', () => api.recipesAmong(paths))) ?? paths
    await review(found)
    return paths.filter((path) => !found.includes(path))
  }

  const browse = async (): Promise<void> => review(await desktop.call('choosePaths', 'files'))
  const dismiss = (): void => void (waiting.value = waiting.value.slice(1))

  return { waiting, saving, takeFrom, browse, dismiss }
})
