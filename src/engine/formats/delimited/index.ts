import type { Notice } from '../../../contract/dataset.ts'
import { counted } from '../../text/words.ts'
import type { TextFormat } from '../text-format.ts'
import { cutDelimited } from './cut.ts'
import { UNNAMED } from './keys.ts'
import { probeDelimited } from './probe.ts'
import { type DelimitedPlan, scanDelimited } from './scan.ts'

const WITHOUT_QUOTES = { label: 'Read quotes as text', change: { quote: '' } }
const REMARKS: Record<string, (count: number) => Notice> = {
  short: (count) => ({
    level: 'warning',
    message: `Padded ${counted(count, 'short row')} with missing values.`,
  }),
  empty: (count) => ({ level: 'info', message: `Skipped ${counted(count, 'empty line')}.` }),
  header: (count) => ({ level: 'warning', message: `Skipped ${counted(count, 'repeat')} of the header.` }),
  mark: (count) => ({ level: 'info', message: `Took a byte-order mark off ${counted(count, 'row')}.` }),
  backslash: (count) => ({
    level: 'warning',
    message: `In ${counted(count, 'row')}, a quote has a backslash before it, which is read as text.`,
    choices: [
      { label: 'Read \\" as a quote', change: { escape: '\\' } },
      { label: 'Keep it so', change: { escape: '' } },
    ],
  }),
  joined: (count) => ({
    level: 'warning',
    message: `In ${counted(count, 'row')}, quotes join lines that each look like a whole row.`,
    choices: [WITHOUT_QUOTES],
  }),
  literal: (count) => ({
    level: 'warning',
    message: `In ${counted(count, 'row')}, a quote that its line does not close is read as text.`,
    choices: [WITHOUT_QUOTES, { label: 'Let quotes span lines', change: { quote: '"' } }],
  }),
}

export const delimited: TextFormat<DelimitedPlan> = {
  recognise: () => true,
  probe: async (head, options, earlier) => probeDelimited(head, options, earlier),
  cut: cutDelimited,
  scan: scanDelimited,
  arrange(keys) {
    const lastNamed = keys.findLastIndex((key) => !key.startsWith(UNNAMED))
    return keys.map((key, index) => ({ name: key.replace(UNNAMED, ''), optional: index > lastNamed }))
  },
  describeRemark: (kind, count) => REMARKS[kind](count),
}
