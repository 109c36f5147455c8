import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  type CompletionSource,
  ifNotIn,
  insertBracket,
  insertCompletionText,
} from '@codemirror/autocomplete'
import { useMemoize } from '@vueuse/core'
import { spelledName } from '../../contract/sql.ts'
import { api } from '../connection/client.ts'
import { KEYWORDS, TYPES } from './dialect.ts'

export interface KnownTable {
  name: string
  /** Of an analysis they take a query, so they are asked for only once it is named. */
  columns(): Promise<{ name: string; type: string }[]>
  isQuick: boolean
  /** With its schema, if it needs one. */
  spelled?: string
}

export interface Known {
  /** Those of an expression, which stand without a table. */
  columns?: string[]
  tables?: KnownTable[]
  /** How a server wants a name typed. It has none of DuckDB's functions and types. */
  spell?(name: string): string
}

const WORD = String.raw`[\p{L}\p{M}\p{N}_]`
const NAME = String.raw`(?:${WORD}+|"[^"\n]+")`
const NAMES = new RegExp(NAME, 'gu')
/** What stands before the name that is being typed. */
const LEAD = new RegExp(String.raw`(?:(?<owner>${NAME})\.|(?<before>${WORD}+)\s+|(?<cast>::))?$`, 'u')
const LOOK_BACK = 200

const folded = (name: string): string => name.replace(/^"|"$/g, '').toLowerCase()

const words = (list: string, boost: number): Completion[] =>
  list.split(' ').map((word) => ({ label: word.toUpperCase(), boost }))

const insertCall: Completion['apply'] = (view, { label }, from, to) => {
  view.dispatch(insertCompletionText(view.state, label, from, to))
  // As if it were typed, so that a typed `)` passes over the one that comes with it.
  const opening = insertBracket(view.state, '(')
  if (opening) view.dispatch(opening)
}

const functions = useMemoize(async () =>
  (await api.sqlFunctions()).map(({ name, call, description }): Completion => ({
    label: name,
    detail: call.slice(name.length),
    info: description || undefined,
    // So that `sum` comes before `substring`.
    boost: -1 - name.length / 10,
    apply: insertCall,
  })),
)

/** Takes the place of any quotes that were typed around it. */
const named = (name: string, detail: string | undefined, boost: number, spelled: string): Completion => ({
  label: name,
  detail,
  boost,
  apply(view, _completion, from, to) {
    const { state } = view
    const isQuoted = state.sliceDoc(from - 1, from) === '"'
    const end = to + Number(isQuoted && state.sliceDoc(to, to + 1) === '"')
    view.dispatch(insertCompletionText(state, spelled, from - Number(isQuoted), end))
  },
})

async function columnsOf(tables: KnownTable[], spell: typeof spelledName): Promise<Completion[]> {
  const all = await Promise.all(
    tables.map(async (table) =>
      (await table.columns()).map(({ name, type }) =>
        named(name, tables.length > 1 ? table.name : type, 3, spell(name)),
      ),
    ),
  )
  return [...Map.groupBy(all.flat(), ({ label }) => label).values()].map(([first]) => first)
}

async function complete(context: CompletionContext, known: Known): Promise<CompletionResult | null> {
  const { columns = [], tables = [], spell = spelledName } = known
  const { state, pos, explicit } = context
  const isInQuotes = state.sliceDoc(state.doc.lineAt(pos).from, pos).split('"').length % 2 === 0
  const start = state.sliceDoc(Math.max(0, pos - LOOK_BACK), pos)
  const [typed] = (isInQuotes ? /"?[^"]*$/ : new RegExp(`${WORD}*$`, 'u')).exec(start)!
  const { owner, before = '', cast } = LEAD.exec(start.slice(0, start.length - typed.length))!.groups!
  if (/^\d/.test(owner ?? typed) || !(typed || owner || explicit)) return null

  const mentions = (state.doc.toString().match(NAMES) ?? []).map(folded).filter((word) => word !== 'as')
  const mentioned = tables.filter(({ name }) => mentions.includes(name.toLowerCase()))
  const tableNames = tables.map(({ name, spelled }) => named(name, 'table', 2, spelled ?? spell(name)))
  async function options(): Promise<Completion[]> {
    if (owner) {
      const isOwner = ({ name }: KnownTable): boolean =>
        name.toLowerCase() === folded(owner) ||
        mentions.some((word, place) => word === folded(owner) && mentions[place - 1] === name.toLowerCase())
      return columnsOf(mentioned.filter(isOwner), spell)
    }
    if (cast) return words(TYPES, 0)
    // A new name follows.
    if (/^as$/i.test(before) && !explicit) return []
    if (/^(from|join|describe|summarize)$/i.test(before) && tables.length > 0) return tableNames
    const names = [
      ...columns.map((name) => named(name, undefined, 3, spell(name))),
      ...(await columnsOf(mentioned.length > 0 ? mentioned : tables.filter(({ isQuick }) => isQuick), spell)),
      ...tableNames,
    ]
    if (isInQuotes) return names
    const own = known.spell ? [] : [...words(TYPES, -2), ...(await functions())]
    return [...names, ...words(`${KEYWORDS} null true false`, 1), ...own]
  }
  return {
    from: pos - typed.replace(/^"/, '').length,
    options: await options(),
    validFor: new RegExp(`^${WORD}+$`, 'u'),
  }
}

export const completionSource = (known: () => Known): CompletionSource =>
  ifNotIn(['String', 'LineComment', 'BlockComment'], (context) => complete(context, known()))
