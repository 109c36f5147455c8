import { SluiceError } from '../contract/errors.ts'
import {
  figureText,
  formulaOf,
  notesOf,
  pPhrase,
  pText,
  rSquaredText,
  termLabel,
  warningsOf,
} from '../contract/regression-text.ts'
import type { Regression } from '../contract/regression.ts'
import { Relation } from '../engine/query/relation.ts'
import { rowSetOf } from '../engine/query/row-set.ts'
import { fitModel } from '../engine/regression/fit.ts'
import { modelOf, parseFormula } from '../engine/regression/formula.ts'
import { asRead } from '../engine/steps/shaper.ts'
import { counted, shortened } from '../engine/text/words.ts'
import { type InputFlags, sourceOf } from './inputs.ts'
import { readOptionsOf } from './read-options.ts'
import {
  alignedLines,
  print,
  printable,
  printJson,
  printNotices,
  reportSetAside,
  say,
  terminalMeter,
} from './terminal.ts'
import { withWorkspace } from './with-workspace.ts'

const HEADINGS = ['term', 'estimate', 'std. error', 't', 'p', '95% from', 'to']
const MAX_NAME = 60

function tableLines(regression: Regression): string[] {
  const { rows, terms, rSquared, adjustedRSquared, residualStandardError, degreesOfFreedom, f } = regression
  const cells = terms.map((term) => [
    shortened(termLabel(term), MAX_NAME),
    figureText(term.estimate, 6),
    figureText(term.standardError, 6),
    figureText(term.t, 4),
    pText(term.p),
    ...(term.interval ?? [null, null]).map((end) => figureText(end, 6)),
  ])
  return [
    ...alignedLines([HEADINGS, ...cells], [0]),
    '',
    `R² ${rSquaredText(rSquared)}, adjusted ${rSquaredText(adjustedRSquared)}`,
    `Residual standard error ${figureText(residualStandardError)} on ${counted(degreesOfFreedom, 'degree')} of freedom`,
    ...(f ? [`F ${figureText(f.value)} on ${counted(f.degreesOfFreedom[0], 'term')}, ${pPhrase(f.p)}`] : []),
    `${counted(rows, 'row')} used.`,
    ...notesOf(regression),
  ]
}

/** Shows the formula, with a mark under the place at fault. */
function pointingInto<Result>(formula: string, read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    if (error instanceof SluiceError) {
      say(formula)
      say(`${' '.repeat([...printable(formula.slice(0, error.failure.position))].length)}^`)
    }
    throw error
  }
}

export async function regressCommand(
  inputs: string[],
  text: string,
  flags: InputFlags & { json?: boolean },
): Promise<void> {
  if (!text.includes('~'))
    throw new SluiceError('usage', `The last argument must be a formula, and ${text} has no ~.`, {
      advice: "Put it in quotes, as in 'y ~ a + b'.",
    })
  // Before the input is read, which may take minutes.
  const formula = pointingInto(text, () => parseFormula(text))
  const source = await sourceOf(inputs, flags)
  await withWorkspace(async (workspace) => {
    const { dataset } = await workspace.read(source, readOptionsOf(flags), terminalMeter())
    printNotices(dataset.notices)
    const table = asRead(dataset)
    const model = pointingInto(text, () =>
      modelOf(
        formula,
        table.columns.map(({ name }) => name),
      ),
    )
    const rows = rowSetOf(await workspace.database(), new Relation(table))
    const regression = await fitModel(rows, model, { plot: false })
    if (flags.json)
      printJson({ formula: formulaOf(model), ...regression, rejectedRows: dataset.rows.setAside })
    else print([formulaOf(model), '', ...tableLines(regression)])
    for (const warning of warningsOf(regression)) say(`Warning: ${warning}`)
    reportSetAside(dataset)
  })
}
