import { basename, dirname, resolve } from 'node:path'
import type { Conversion } from '../../contract/jobs.ts'
import type { RecipesApi } from '../../contract/recipe-file.ts'
import { stagingFolder } from '../export/destination.ts'
import type { Services } from '../services.ts'
import { isMeantAsRecipe } from './recognise.ts'
import { checkName, conversionOf, reviewRecipe } from './review.ts'
import { inputAt } from './tables.ts'

export function createRecipes({ workspace, queue, announce }: Services): RecipesApi {
  return {
    async recipesAmong(paths) {
      const recipes = []
      for (const path of paths) if (await isMeantAsRecipe(path)) recipes.push(path)
      return recipes
    },
    // The schemas are loaded only when they are needed.
    readRecipe: async (path) => (await import('./file.ts')).readRecipe(path),
    async saveRecipe(target, recipe) {
      const [{ recipeText }, { saveFile }] = await Promise.all([
        import('./file.ts'),
        import('../export/save-file.ts'),
      ])
      const text = recipeText(recipe, target.path)
      const { output } = recipe
      if (output) await checkName({ ...output, path: resolve(dirname(target.path), output.path) })
      await saveFile(workspace, target, { text })
    },
    reviewRecipe: (opened) => reviewRecipe(workspace, opened),
    recipeInputAt: inputAt,
    async runRecipe(opened, replace) {
      const { output } = await conversionOf(workspace, opened, { replace })
      const [staging, folder] = [workspace.scratch.create(stagingFolder(output)), workspace.newWorkFolder()]
      return queue.start<Conversion>({
        kind: 'convert',
        datasetId: '',
        title: basename(output.path),
        spec: { kind: 'recipe', ...opened, replace, home: workspace.stores.home, folder, staging },
        finish: async (conversion) => ({ conversion }),
        cleanUp() {
          for (const each of [staging, folder]) workspace.scratch.remove(each)
          // The run may have brought a dataset up to date, or added a store.
          announce().catch(console.warn)
        },
      })
    },
  }
}
