import { SluiceError } from '../../../contract/errors.ts'
import { shortened } from '../../text/words.ts'

const CLASS_NAME = /\b(?:[a-z]\w*\.)+\w*(?:Exception|Error|Throwable)\b:? ?/g
const CONDITION = /\[([A-Z][A-Z\d_.]+)\] ?/g
const FAILED_TASK = /^.*most recent failure: Lost task [^:]*: /s
/** Where the plan, the statement or the stack begins. */
const APPENDIX =
  /\s*(?:SQLSTATE: |; line \d+ pos \d+|\(line \d+, pos \d+\)|\n== |\n\s+at |\nDriver stacktrace).*/s

/** A statement that Spark refused, or could not finish. */
export class SparkError extends SluiceError {
  /** Spark's name for the fault, such as `DIVIDE_BY_ZERO`. */
  readonly condition?: string
  /** All that Spark said, with its stack. */
  readonly whole: string

  constructor(whole: string, sql = '') {
    const words = whole.replace(FAILED_TASK, '').replace(APPENDIX, '')
    const cause = words
      .replace(CLASS_NAME, '')
      .replace(CONDITION, '')
      .replace('Error running query: ', '')
      .trim()
    const sentence = shortened(cause.replace(/[.;]$/, '') || words, 600)
    super('usage', `Spark answered: ${sentence}.`, { position: positionIn(sql, whole) })
    this.condition = [...words.matchAll(CONDITION)].at(-1)?.[1]
    this.whole = whole
  }
}

/** Spark counts lines from 1, and code points from 0. */
function positionIn(sql: string, whole: string): number | undefined {
  const [, line, column] = /\bline (\d+),? pos (\d+)/.exec(whole)?.map(Number) ?? []
  const lines = sql.split('\n')
  if (!(line <= lines.length)) return undefined
  const before = [...lines.slice(0, line - 1), [...lines[line - 1]].slice(0, column).join('')]
  return before.join('\n').length
}

export const connectionLost = (place: string, cause: string): SluiceError =>
  new SluiceError('not-found', `The connection to Spark at ${place} was lost: ${cause}.`, {
    advice: 'Check that the Thrift server is running and can be reached, then try again.',
  })

export const cancelled = (): SluiceError => new SluiceError('cancelled', 'Cancelled.')

export const notSpark = (place: string, product: string): SluiceError =>
  new SluiceError('unsupported', `The server at ${place} is ${product}, and not Spark.`, {
    advice: 'Give the port of Spark’s own Thrift server. Beside Hive, that is often 10001.',
  })
