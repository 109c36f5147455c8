import type { CategorySettings } from '../../../contract/catalog.ts'

/** The same for settings that mean the same, whatever the order of their keys or their empty parts. */
export const spelled = (settings: CategorySettings): string => lines(settings, '').sort().join('\n')

function lines(value: unknown, path: string): string[] {
  if (value === undefined) return []
  if (typeof value !== 'object' || value === null) return [`${path}=${JSON.stringify(value)}`]
  return Object.entries(value).flatMap(([key, inner]) => lines(inner, path + JSON.stringify(key)))
}
