import { IGNORED, NO_DATES, type Rule, type RulesPreview } from '../contract/catalog.ts'
import { SluiceError } from '../contract/errors.ts'
import type { Catalog } from '../engine/catalog/catalog.ts'
import { checkedRules } from '../engine/catalog/rules.ts'
import { counted, formatCount } from '../engine/text/words.ts'
import { type JsonFlag, withStore } from './catalog.ts'
import { alignedLines, print, printJson, say } from './terminal.ts'

type Outcome = Rule & RulesPreview['rules'][number]

function outcomesOf(catalog: Catalog, store: string, rules: Rule[]): { rules: Outcome[]; unmatched: number } {
  const preview = catalog.snapshot(store).previewer.preview(rules)
  return {
    rules: rules.map((rule, index) => ({ ...preview.rules[index], ...rule })),
    unmatched: preview.unmatched.count,
  }
}

function printRules({ rules, unmatched }: ReturnType<typeof outcomesOf>, json?: boolean): void {
  if (json) return printJson({ rules, unmatched })
  const lines = rules.map(({ glob, category, files, datePattern = '', first, last }) => [
    glob,
    category,
    formatCount(files),
    ...(category === IGNORED ? [] : [datePattern, first ?? '', last ?? '']),
  ])
  const headings = ['glob', 'category', 'files', 'date pattern', 'first', 'last']
  if (rules.length > 0) print(alignedLines([headings, ...lines], [0, 1, 3, 4, 5]))
  if (unmatched > 0) say(`No rule matches ${counted(unmatched, 'file')}.`)
}

export function add(
  given: string,
  glob: string,
  category: string,
  { date, first }: { date?: string; first?: boolean },
): Promise<void> {
  const [rule] = checkedRules([{ glob, category, datePattern: date }])
  return withStore(given, async (catalog, { path }) => {
    catalog.changeRules(path, (rules) => {
      const place = rules.findIndex((other) => other.glob === glob)
      if (first) return [rule, ...rules.filter((other) => other.glob !== glob)]
      return place < 0 ? [...rules, rule] : rules.with(place, rule)
    })
    const { rules } = outcomesOf(catalog, path, catalog.table.get(path).rules)
    const { files, shadowed, undated, dateDoubt } = rules.find((other) => other.glob === glob)!
    say(`${glob} puts ${counted(files, 'file')} in ${rule.category}.`)
    if (shadowed > 0)
      say(`Note: Earlier rules take ${counted(shadowed, 'more file')}. Add --first to come before them.`)
    if (dateDoubt) say(`Warning: ${dateDoubt}`)
    else if (date && date !== NO_DATES && undated > 0)
      say(`Warning: ${date} finds no date in ${counted(undated, 'file')}.`)
  })
}

export function list(given: string, { json }: JsonFlag): Promise<void> {
  return withStore(given, async (catalog, { path, rules }) =>
    printRules(outcomesOf(catalog, path, rules), json),
  )
}

export function remove(given: string, glob: string): Promise<void> {
  return withStore(given, async (catalog, { path }) =>
    catalog.changeRules(path, (rules) => {
      if (rules.some((rule) => rule.glob === glob)) return rules.filter((rule) => rule.glob !== glob)
      throw new SluiceError('not-found', `${path} has no rule with the glob ${glob}.`, {
        advice: 'See its rules with: sluice catalog rule list',
      })
    }),
  )
}

export function propose(given: string, { accept, json }: JsonFlag & { accept?: boolean }): Promise<void> {
  return withStore(given, async (catalog, { path, rules }) => {
    const proposed = await catalog.proposeRules(path)
    const outcomes = outcomesOf(catalog, path, [...rules, ...proposed])
    printRules({ ...outcomes, rules: outcomes.rules.slice(rules.length) }, json)
    if (proposed.length === 0) return say('There is no rule to propose.')
    if (accept) catalog.changeRules(path, (current) => [...current, ...proposed])
    say(accept ? `Added ${counted(proposed.length, 'rule')}.` : 'Add --accept to save them.')
  })
}
