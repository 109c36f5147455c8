import { counted, formatCount } from './count-words.ts'
import type { Collinear, LeftOut, ModelSpec, Predictor, Regression, Term } from './regression.ts'

// A fit in words and figures, for both the window and the command line.

/** A name that needs no quotes in a formula. */
export const PLAIN_NAME = /[\p{L}_][\p{L}\p{M}\p{N}_.]*/u
/** From here on, a standard error is over ten times what it would be with unrelated predictors. */
const HIGH_VIF = 100
const MAX_NAMED = 6
/** Below this, a double has lost digits. */
const SMALLEST_P = 1e-300

const LIST = new Intl.ListFormat('en-GB')
const quoted = (text: string, quote: string): string => quote + text.replaceAll(quote, quote + quote) + quote
const formulaName = (name: string): string => (PLAIN_NAME.exec(name)?.[0] === name ? name : quoted(name, '`'))

function formulaTerm({ column, categorical, reference }: Predictor): string {
  if (reference !== undefined) return `factor(${formulaName(column)}, ref = ${quoted(reference, '"')})`
  return categorical ? `factor(${formulaName(column)})` : formulaName(column)
}

/** As `sluice regress` reads it. */
export function formulaOf({ response, predictors }: ModelSpec): string {
  return `${formulaName(response)} ~ ${predictors.map(formulaTerm).join(' + ') || 1}`
}

/** To so many significant digits, but never rounding the whole part. */
export function figureText(value: number | null, digits = 5): string {
  if (value === null) return '–'
  const size = Math.abs(value)
  if (size === 0 || !Number.isFinite(size)) return String(value)
  if (size < 1e-4 || size >= 1e12) return value.toExponential(digits - 1)
  const decimals = Math.max(digits - 1 - Math.floor(Math.log10(size)), 0)
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals })
}

export function pText(p: number | null): string {
  return p !== null && p < SMALLEST_P ? `< ${SMALLEST_P}` : figureText(p, 2)
}

/** `p = 0.031`, or `p < 1e-300`. */
export const pPhrase = (p: number): string => `p ${p < SMALLEST_P ? '' : '= '}${pText(p)}`

/** Never rounds a fit with residuals to 1, and has no exponent, which would pass for a large share at a glance. */
export function rSquaredText(share: number | null): string {
  if (share === null) return figureText(share)
  if (share < 1 && share >= 0.99995) return '> 0.9999'
  return share.toFixed(Math.abs(share) < 0.001 && Math.abs(share) >= 5e-9 ? 8 : 4).replace(/^-(?=[0.]*$)/, '')
}

export const termLabel = ({ name, unit }: Term): string => (unit ? `${name} (per ${unit})` : name)

function someOf(names: string[]): string {
  const more = names.length - MAX_NAMED
  return LIST.format(more > 1 ? [...names.slice(0, MAX_NAMED), `${formatCount(more)} more`] : names)
}

function collinearWarning(group: Collinear[]): string {
  const [{ dependsOn }] = group
  const names = someOf(group.map(({ name }) => name))
  const [is, has] = group.length > 1 ? ['are', 'they have'] : ['is', 'it has']
  return dependsOn.length > 0
    ? `${names} ${is} collinear with ${someOf(dependsOn)}, so ${has} no estimate.`
    : `${names} ${is} constant in the rows used, so ${has} no estimate.`
}

/** Sentences on what should be known before the figures are believed. */
export function warningsOf(regression: Regression): string[] {
  const { collinear, terms, degreesOfFreedom, rSquared, residualStandardError, model } = regression
  const groups = Map.groupBy(collinear, ({ dependsOn }) => JSON.stringify(dependsOn))
  const warnings = [...groups.values()].map(collinearWarning)
  const inflated = terms.filter(({ vif = 1 }) => vif >= HIGH_VIF)
  if (degreesOfFreedom === 0)
    warnings.push('There are no more rows than terms, so nothing is left to estimate errors from.')
  else if (rSquared === null) warnings.push(`The response ${model.response} is constant in the rows used.`)
  else if (residualStandardError === 0)
    warnings.push(`The predictors give ${model.response} exactly, up to rounding, so there is no t or p.`)
  else if (inflated.length > 0) {
    const names = someOf(inflated.map(({ name, vif }) => `${name} (VIF ${figureText(vif!, 3)})`))
    warnings.push(`Nearly collinear with other predictors, which widens the standard error: ${names}.`)
  }
  return warnings
}

function reasonText({ column, missing, notFinite }: LeftOut): string {
  const reasons = [
    missing && `missing in ${formatCount(missing)}`,
    notFinite && `not finite in ${formatCount(notFinite)}`,
  ]
  return `${column} is ${LIST.format(reasons.filter((reason) => reason !== 0))}`
}

/** Sentences on the rows left out and the reference levels. */
export function notesOf({ rowsLeftOut, leftOut, categories }: Regression): string[] {
  return [
    ...(rowsLeftOut > 0
      ? [`${counted(rowsLeftOut, 'row')} left out: ${leftOut.map(reasonText).join('; ')}.`]
      : []),
    ...categories
      .filter(({ levels }) => levels > 1)
      .map(
        ({ column, reference, referenceRows }) =>
          `The levels of ${column} are compared with “${reference}” (${counted(referenceRows, 'row')}).`,
      ),
  ]
}
