import { type Completion, type CompletionSource, ifNotIn } from '@codemirror/autocomplete'
import { keywordCompletionSource } from '@codemirror/lang-sql'
import { DUCKDB } from './dialect.ts'

export function completionSources(known: () => { columns?: string[] }): CompletionSource[] {
  const names: CompletionSource = (context) => {
    const word = context.matchBefore(/\w+/)
    const options: Completion[] = (known().columns ?? []).map((label) => ({ label, boost: 2 }))
    return word && { from: word.from, options }
  }
  return [ifNotIn(['String'], names), keywordCompletionSource(DUCKDB, true)]
}
