import { SluiceError } from '../../contract/errors.ts'
import { PLAIN_NAME } from '../../contract/regression-text.ts'
import type { ModelSpec, Predictor } from '../../contract/regression.ts'

/** A quote is written twice inside its own kind. */
const TOKEN = new RegExp(
  `(?<plain>${PLAIN_NAME.source})|(?<quote>[\`'"])(?<inner>(?:(?!\\k<quote>).|\\k<quote>{2})*)\\k<quote>|(?<number>\\d[\\w.]*)|\\S`,
  'gsu',
)
const SHAPE = "Write it like 'y ~ a + factor(b)', with backticks around a name that has spaces or signs."
const COMPUTE = 'Make a column for it first, with a step or with sluice sql.'

interface Token {
  /** The kind, or the sign itself. */
  kind: string
  text: string
  position: number
}

/** A formula's parts, before they are held against any columns. */
export interface Formula {
  response: Token
  terms: (Omit<Predictor, 'column'> & { token: Token; isRemoved: boolean })[]
}

function fault({ position }: Token, message: string, advice = SHAPE): SluiceError {
  return new SluiceError('usage', message, { position, advice })
}

function tokensOf(text: string): Token[] {
  const tokens = [...text.matchAll(TOKEN)].map(({ 0: whole, index: position, groups }): Token => {
    const { plain, quote, inner, number } = groups!
    if (quote) return { kind: 'name', text: inner.replaceAll(quote + quote, quote), position }
    const token = { kind: plain ? 'name' : number ? 'number' : whole, text: whole, position }
    if ('`\'"'.includes(whole)) throw fault(token, 'This quote is never closed.')
    return token
  })
  return [...tokens, { kind: 'end', text: '', position: text.length }]
}

/** Reads `y ~ a + factor(b, ref = "x") + . - c`. */
export function parseFormula(text: string): Formula {
  const tokens = tokensOf(text)
  const skip = (kind: string): Token | undefined => (tokens[0].kind === kind ? tokens.shift() : undefined)
  function take(kind: string, what: string): Token {
    const [next] = tokens
    if (next.kind === kind) return tokens.shift()!
    if (['*', ':', '^', '/'].includes(next.kind))
      throw fault(next, 'A formula cannot have interactions, powers or arithmetic.', COMPUTE)
    throw fault(
      next,
      `The formula needs ${what} ${next.kind === 'end' ? 'at its end' : `in place of ${next.text}`}.`,
    )
  }
  const noFunction = (name: Token): SluiceError =>
    fault(name, `A formula cannot compute ${name.text}(…).`, COMPUTE)

  function reference(): string {
    const keyword = take('name', 'ref')
    if (keyword.text !== 'ref') throw fault(keyword, `The formula needs ref in place of ${keyword.text}.`)
    take('=', '=')
    return (skip('-')?.text ?? '') + (skip('number') ?? take('name', 'a level')).text
  }

  function term(isRemoved: boolean): Formula['terms'] {
    if (tokens[0].kind === 'number' && ['0', '1'].includes(tokens[0].text)) {
      const number = tokens.shift()!
      if (number.text === '1' && !isRemoved) return []
      throw fault(number, 'A model always has an intercept.', 'Take this term out.')
    }
    const token = (isRemoved ? undefined : skip('.')) ?? take('name', 'a column')
    if (!skip('(')) return [{ token, isRemoved }]
    if (!['factor', 'as.factor', 'C'].includes(token.text)) throw noFunction(token)
    const factor = { token: take('name', 'a column'), isRemoved, categorical: true }
    const level = skip(',') && { reference: reference() }
    take(')', ')')
    return [{ ...factor, ...level }]
  }

  const response = take('name', 'the response')
  if (skip('(')) throw noFunction(response)
  take('~', '~')
  const terms = term(false)
  while (!skip('end')) terms.push(...term((skip('-') ?? take('+', '+')).kind === '-'))
  return { response, terms }
}

/** `.` stands for all the `columns` that the formula does not name. */
export function modelOf({ response, terms }: Formula, columns: string[]): ModelSpec {
  const named = new Set<string>()
  for (const token of [response, ...terms.map((term) => term.token)]) {
    const { kind, text } = token
    if (kind === '.') continue
    if (named.has(text)) throw fault(token, `${text} is in the formula twice.`, 'Name each column once.')
    named.add(text)
    if (columns.includes(text)) continue
    const alike = columns.find((name) => name.trim().toLowerCase() === text.toLowerCase())
    const advice = alike ? `Did you mean ${alike}?` : 'sluice profile lists the columns.'
    throw fault(token, `There is no column ${text}.`, advice)
  }
  const rest = columns.filter((name) => !named.has(name))
  const predictors = terms.flatMap(({ token, isRemoved, ...options }): Predictor[] => {
    if (token.kind === '.') return rest.splice(0).map((column) => ({ column }))
    return isRemoved ? [] : [{ column: token.text, ...options }]
  })
  return { response: response.text, predictors }
}
