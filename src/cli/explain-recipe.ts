import type { RecipeFile, RecipeReview, ReviewedTable } from '../contract/recipe-file.ts'
import {
  outputWords,
  readWords,
  type RecipeLine,
  recipeLines,
  sourceWords,
} from '../contract/recipe-words.ts'

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`)

function tableLines({ source, read, missing }: ReviewedTable): string[] {
  const marked = (words: string, path: string): string =>
    words + (missing.includes(path) ? '  (not there)' : '')
  const options = readWords(read)
  return [
    marked(sourceWords(source), source.path),
    ...indented([
      ...(source.parts ?? []).map((part) => marked(`and ${part}`, part)),
      ...(options ? [options] : []),
    ]),
  ]
}

function stepLines({ mark, words, isOff, code, within }: RecipeLine): string[] {
  // The bar keeps a line of the author's from passing for one of ours.
  const codeLines = code?.split(/\r?\n/).map((line) => `| ${line.replaceAll('\t', '  ')}`) ?? []
  return [
    [mark, isOff && '(off)', words].filter(Boolean).join(' '),
    ...indented(indented([...codeLines, ...within.flatMap(stepLines)])),
  ]
}

export function explanation(recipe: RecipeFile, { reads, writes }: RecipeReview): string[] {
  const steps = recipeLines(recipe).flatMap(stepLines)
  const [output, ...beside] = writes.map(({ path, exists }) => path + (exists ? '  (exists)' : ''))
  return [
    'Reads',
    ...indented(reads.flatMap(tableLines)),
    'Steps',
    ...indented(steps.length > 0 ? steps : ['None']),
    'Writes',
    ...indented(
      recipe.output
        ? [output, `  ${outputWords(recipe.output)}`, ...beside]
        : ['Nothing, unless -o names an output'],
    ),
  ]
}
