import type { RecipesApi } from '../../contract/recipe-file.ts'
import type { Services } from '../services.ts'
import { isMeantAsRecipe } from './recognise.ts'
import { reviewRecipe } from './review.ts'
import { inputAt } from './tables.ts'

export function createRecipes({ workspace }: Services): RecipesApi {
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
      await saveFile(workspace, target, { text: recipeText(recipe, target.path) })
    },
    reviewRecipe: (opened) => reviewRecipe(workspace, opened),
    recipeInputAt: inputAt,
  }
}
