import type { CheckResult } from '../../contract/checks.ts'
import { counted } from '../ui/format.ts'

/** Such as `2 warnings, 1 note`. Empty if nothing was found. */
export function countFindings(results: CheckResult[]): string {
  const levels = results.flatMap(({ findings }) => findings.map(({ level }) => level))
  return (['warning', 'note'] as const)
    .map((level) => ({ level, count: levels.filter((other) => other === level).length }))
    .flatMap(({ level, count }) => (count > 0 ? counted(count, level) : []))
    .join(', ')
}
