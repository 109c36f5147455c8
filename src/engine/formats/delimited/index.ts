import { counted } from '../../text/words.ts'
import type { TextFormat } from '../text-format.ts'
import { cutDelimited } from './cut.ts'
import { probeDelimited, UNNAMED } from './probe.ts'
import { type DelimitedPlan, scanDelimited } from './scan.ts'

export const delimited: TextFormat<DelimitedPlan> = {
  recognise: () => true,
  probe: async (head, options) => probeDelimited(head, options),
  cut: cutDelimited,
  scan: scanDelimited,
  names(keys) {
    const lastNamed = keys.findLastIndex((key) => !key.startsWith(UNNAMED))
    return keys.map((key, index) => ({ name: key.replace(UNNAMED, ''), optional: index > lastNamed }))
  },
  listsAround: () => [],
  describeRemark: (kind, count) =>
    kind === 'short'
      ? { level: 'warning', message: `Padded ${counted(count, 'short row')} with missing values.` }
      : { level: 'info', message: `Skipped ${counted(count, 'empty line')}.` },
}
