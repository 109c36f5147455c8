const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč|Ft`
/** Lakhs and crores, as in `12,34,567.5`. */
const INDIAN = String.raw`\d\d?(?:,\d\d)+,\d{3}(?:\.\d+)?`
const DIGITS = String.raw`[\d.,]+|\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?`
const AMOUNT = new RegExp(
  String.raw`^([+\-−(]?)\s*(${CURRENCY})?\s*([+\-−(]?)(?:(${INDIAN})|(${DIGITS}))\s*(${CURRENCY}|%)?([-)]?)$`,
  'u',
)
/** How a spreadsheet's accounting format shows zero. */
const NIL = new RegExp(String.raw`^(?:(?:${CURRENCY})\s*-|-\s*(?:${CURRENCY}))$`, 'u')
const FULL_WIDTH = /[０-９．，－]/g

/**
 * The number in an amount as people and accounts write it: `£65.60`, `3,50 EUR`, `12%`, `(20.25)`, `20.25-`, `−5` or
 * `1 234,5`. Null for anything else, a plain number too.
 */
export function numberInAmount(written: string): string | null {
  if (written.length >= 60) return null
  const text = written.trim().replace(FULL_WIDTH, (character) => character.normalize('NFKC'))
  const match = AMOUNT.exec(text)
  if (!match) return NIL.test(text) ? '0' : null
  const [, before, prefix, inner, indian, digits, suffix, after] = match
  if (!indian && /^[ \t]*[+-]?[\d.,]+[ \t]*$/.test(written)) return null
  const sign = before + inner + after
  if ((prefix && suffix) || !/^([+\-−]?|\(\))$/.test(sign)) return null
  return (
    (sign === '' || sign === '+' ? '' : '-') + (indian?.replaceAll(',', '') ?? digits.replace(/[\s'’]/g, ''))
  )
}
