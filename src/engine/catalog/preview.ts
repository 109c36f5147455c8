import { NO_DATES, type Rule, type RulesPreview } from '../../contract/catalog.ts'
import { toFailure } from '../../contract/errors.ts'
import { dateText } from './file-date.ts'
import { compileGlob, nameOf } from './glob.ts'
import { compileRule, fileChanges, readDates, refuseTooMany, spanOf } from './rules.ts'

const MAX_EXAMPLES = 5

type RulePreview = RulesPreview['rules'][number]

/** Tries rules on a store's paths. It keeps what the last call found, since typing changes one rule at a time. */
export class RulePreviewer {
  private readonly paths: string[]
  private readonly names: string[]
  private matches = new Map<string, number[]>()
  private previews = new Map<
    string,
    { taken: number[]; preview: Omit<RulePreview, 'problem' | 'shadowed'> }
  >()

  constructor(paths: string[]) {
    this.paths = paths
    this.names = paths.map(nameOf)
  }

  preview(rules: Rule[]): RulesPreview {
    refuseTooMany(rules)
    const [matches, previews] = [this.matches, this.previews]
    ;[this.matches, this.previews] = [new Map(), new Map()]
    const isTaken = new Uint8Array(this.paths.length)
    const previewed = rules.map((rule): RulePreview => {
      const matched = matches.get(rule.glob) ?? this.match(rule.glob)
      this.matches.set(rule.glob, matched)
      const taken = matched.filter((file) => !isTaken[file])
      for (const file of taken) isTaken[file] = 1
      const key = JSON.stringify([rule.glob, rule.datePattern])
      const known = previews.get(key)
      const isKnown =
        known?.taken.length === taken.length && taken.every((file, at) => file === known.taken[at])
      const preview = isKnown ? known.preview : this.describe(taken, rule)
      this.previews.set(key, { taken, preview })
      return { ...preview, shadowed: matched.length - taken.length, problem: problemOf(rule) }
    })
    return { rules: previewed, unmatched: fileChanges(this.paths.filter((_, file) => !isTaken[file])) }
  }

  private match(glob: string): number[] {
    if (problemOf({ glob, category: 'any' })) return []
    const matches = compileGlob(glob)
    const files: number[] = []
    this.paths.forEach((path, file) => matches(path, this.names[file]) && files.push(file))
    return files
  }

  private describe(files: number[], { datePattern }: Rule): Omit<RulePreview, 'problem' | 'shadowed'> {
    const paths = files.map((file) => this.paths[file])
    const isUsable = !problemOf({ glob: '*', category: 'any', datePattern })
    const { dates, patterns, doubt } = readDates(paths, isUsable ? datePattern : NO_DATES)
    const examples = paths.slice(0, MAX_EXAMPLES).map((path, at) => ({ path, date: dateText(dates[at]) }))
    return { files: files.length, examples, ...spanOf(dates), datePattern: patterns[0], dateDoubt: doubt }
  }
}

function problemOf(rule: Rule): string | null {
  try {
    compileRule(rule)
    return null
  } catch (error) {
    return toFailure(error).message
  }
}
