import type { RecipesApi } from '../../contract/recipe-file.ts'
import type { Services } from '../services.ts'

export const createRecipes: (services: Services) => RecipesApi = () => ({})
