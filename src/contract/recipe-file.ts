export type RecipesApi = object
