import { basename, dirname } from 'node:path'
import { bucketSecrets, isBucketUrl } from '../../contract/feeds/bucket.ts'
import type { Conversion } from '../../contract/jobs.ts'
import type { RecipesApi } from '../../contract/recipe-file.ts'
import { stagingFolder } from '../export/destination.ts'
import { outletFor } from '../export/outlet.ts'
import { located } from '../s3/locations.ts'
import { bucketSecretsUnder } from '../s3/recipe-secrets.ts'
import type { Services } from '../services.ts'
import { isMeantAsRecipe } from './recognise.ts'
import { checkName, conversionOf, reviewRecipe, withOutputAt } from './review.ts'
import { inputAt, secretsUnder } from './tables.ts'

export function createRecipes({ workspace, queue, announce, secrets: findSecrets }: Services): RecipesApi {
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
      if (output)
        await checkName({
          ...output,
          inParts: Boolean(recipe.source.cluster),
          path: located(output.path, dirname(target.path)),
        })
      await saveFile(workspace, target, { text })
    },
    reviewRecipe: (opened) => reviewRecipe(workspace, opened),
    recipeInputAt: inputAt,
    async runRecipe(opened, replace) {
      const planned = await conversionOf(workspace, opened, { replace })
      const { path, inParts } = planned.output
      const secrets = await findSecrets([
        ...bucketSecretsUnder(workspace, opened.recipe),
        ...secretsUnder(opened.recipe),
        ...(inParts && isBucketUrl(path) ? bucketSecrets(workspace.stores.buckets.accessTo(path)) : []),
      ])
      const outlet = await outletFor(workspace, planned)
      const { output } = outlet ?? planned
      const [staging, folder] = [workspace.scratch.create(stagingFolder(output)), workspace.newWorkFolder()]
      return queue.start<Conversion>({
        kind: 'convert',
        datasetId: '',
        title: basename(output.path),
        spec: {
          kind: 'recipe',
          ...withOutputAt(opened, output.path),
          replace,
          partsTo: output.partsTo,
          home: workspace.stores.home,
          folder,
          staging,
          secrets,
        },
        stopsInOrder: inParts,
        finish: async (written, ...rest) => ({
          conversion: (await outlet?.upload(written, ...rest)) ?? written,
        }),
        cleanUp() {
          for (const each of [staging, folder]) workspace.scratch.remove(each)
          outlet?.[Symbol.dispose]()
          // The run may have brought a dataset up to date, or added a store.
          announce().catch(console.warn)
        },
      })
    },
  }
}
