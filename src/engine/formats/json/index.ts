import type { TextFormat } from '../text-format.ts'
import { cutJson } from './cut.ts'
import { arrangeJson, isSuperseded } from './keys.ts'
import { PREAMBLE } from './outline.ts'
import type { JsonPlan } from './plan.ts'
import { probeJson } from './probe.ts'
import { describeRemark } from './remarks.ts'
import { scanJson } from './scan.ts'

const OBJECT = String.raw`\{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\})`
const SCALAR = String.raw`(?:"(?:[^"\\\n]|\\.)*"|-?\d[\d.eE+-]*|true|false|null|NaN|-?Infinity)`
/** Some delimited files name their columns `[Id],[Name]` or `[1],[2]`, and logs start with `[2021-03-04]`. */
const ARRAY = String.raw`\[\s*(?:[{[]|${SCALAR}\s*,|${SCALAR}?\s*\]\s*(?:$|\[)|"(?:[^"\\\n]|\\.){1000})`
const START = new RegExp(String.raw`^[\s\x1e]*(?:${OBJECT}|${ARRAY})`)
/** A piece of a larger file may start within a record. */
const SECOND_LINE = new RegExp(String.raw`^\s*.*\r?\n${OBJECT}.*\}\r?(?:\n\{|\n?$)`)

export const json: TextFormat<JsonPlan> = {
  recognise: (start) => START.test(start.replace(PREAMBLE, '')) || SECOND_LINE.test(start),
  probe: async (head, options, earlier) => probeJson(head, options, earlier),
  cut: cutJson,
  scan: scanJson,
  arrange: (keys, _, nested) => arrangeJson(keys, nested),
  isSuperseded,
  quotesText: true,
  describeRemark,
}
