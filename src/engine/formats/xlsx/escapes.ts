import { builtInReference } from '../xml/entities.ts'

// Besides XML's own references, a workbook spells any UTF-16 unit as `_xHHHH_` (ECMA-376, the type ST_Xstring).

const MARKUP = /<!\[CDATA\[([^]*?)\]\]>|<!--[^]*?-->|<\?[^]*?\?>|&([^\s&;]+);/g
const ESCAPED_UNITS = /(?:_x[\da-fA-F]{4}_)+/g
// eslint-disable-next-line no-control-regex
const NEEDS_ESCAPE = /[&<>\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\da-fA-F]{4})/g
const REFERENCES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\r': '&#13;',
}

/** Half of a surrogate pair has no UTF-8, so it stays as it is spelled. */
export function unescapeUnits(text: string): string {
  return text.replace(ESCAPED_UNITS, (run) => {
    const units = run.replace(/_x(....)_/g, (_, digits) => String.fromCharCode(parseInt(digits, 16)))
    return units.isWellFormed() ? units : run
  })
}

/** The text that an element's content stands for. */
export function unescapeText(content: string): string {
  const text = content
    .replace(/\r\n?/g, '\n')
    .replace(MARKUP, (whole, literal?: string, name?: string) =>
      name ? (builtInReference(name) ?? whole) : (literal ?? ''),
    )
  return text.includes('_x') ? unescapeUnits(text) : text
}

export function escapeText(text: string): string {
  return text.replace(
    NEEDS_ESCAPE,
    (unit) => REFERENCES[unit] ?? `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  )
}
