import { SluiceError } from '../../../contract/errors.ts'
import { LIMITS } from '../../../contract/limits.ts'

const PREDEFINED = new Map([
  ['lt', '<'],
  ['gt', '>'],
  ['amp', '&'],
  ['quot', '"'],
  ['apos', "'"],
])

/** What `&name;` stands for without any declaration. Control characters pass, since real dumps hold them. */
export function builtInReference(name: string): string | undefined {
  const digits = /^#(?:x([\da-f]+)|(\d+))$/i.exec(name)
  if (!digits) return PREDEFINED.get(name)
  const code = digits[1] ? parseInt(digits[1], 16) : Number(digits[2])
  return code <= 0x10ffff ? String.fromCodePoint(code) : undefined
}

export function entityLimit(message: string): SluiceError {
  return new SluiceError('limit', `${message}, which is past the limit for XML entities.`)
}

/** The entities that a DOCTYPE declares by value, expanded. External ones are never fetched, and stay as written. */
export function declaredEntities(doctype: string): Map<string, string> {
  const declarations = doctype
    .replace(/<!--[^]*?-->/g, '')
    .matchAll(/<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')/g)
  // The first declaration of a name is the binding one.
  const written = new Map(
    [...declarations].reverse().map(([, name, double, single]) => [name, double ?? single]),
  )
  const expanded = new Map<string, string>()
  let totalLength = 0

  function expand(name: string, depth: number): string | undefined {
    if (expanded.has(name) || !written.has(name)) return expanded.get(name)
    if (depth > LIMITS.nesting)
      throw entityLimit(`The entity “${name}” refers to itself or nests over ${LIMITS.nesting} deep`)
    const value = written.get(name)!.replace(/&([^\s&;]+);|[^&]+/g, (whole, inner?: string) => {
      const text = (inner && (builtInReference(inner) ?? expand(inner, depth + 1))) ?? whole
      totalLength += text.length
      if (totalLength > LIMITS.entityBytes)
        throw entityLimit(`With “${name}”, the declared entities expand to over 1 MB`)
      return text
    })
    expanded.set(name, value)
    return value
  }

  for (const name of written.keys()) expand(name, 0)
  return expanded
}
