import type { Notice } from '../../contract/dataset.ts'
import type { SluiceError } from '../../contract/errors.ts'
import { failureOf } from '../../contract/feeds/download-names.ts'
import type { FeedCounts } from '../../contract/feeds/feed.ts'
import { byteSize, counted, firstFew, formatCount } from '../text/words.ts'
import type { FileFailure } from './plan.ts'

const NAMES_SHOWN = 5
const EXAMPLES_SHOWN = 100

function aboutFiles(level: Notice['level'], names: string[], message: string): Notice {
  const examples = names.length > NAMES_SHOWN ? names.slice(0, EXAMPLES_SHOWN) : undefined
  return { level, message: `${firstFew(names, NAMES_SHOWN)}: ${message}`, ...(examples && { examples }) }
}

/** One for each cause, since a thousand files tend to fail for one reason. */
export function failureNotices(failures: FileFailure[]): Notice[] {
  const byCause = Map.groupBy(failures, ({ message, advice }) => [message, advice ?? []].flat().join(' '))
  return [...byCause].map(([cause, own]) => aboutFiles('warning', own.map(({ name }) => name).sort(), cause))
}

/** What became of a run's files. */
export class Tally {
  fetched = 0
  current = 0
  /** Received in this run. */
  bytes = 0
  readonly replaced: string[] = []
  readonly missing: string[] = []
  readonly failures: FileFailure[]
  private readonly unfinished: string[]
  private readonly warnings = new Map<string, Set<string>>()

  constructor(refused: FileFailure[], unfinished: string[]) {
    this.failures = [...refused]
    this.unfinished = unfinished
  }

  warn(name: string, message: string): void {
    this.warnings.set(message, (this.warnings.get(message) ?? new Set<string>()).add(name))
  }

  counts(): FeedCounts {
    const setAside = this.failures.length + this.unfinished.length
    return { files: this.fetched, bytes: this.bytes, ...(setAside > 0 && { setAside }) }
  }

  notices(): Notice[] {
    const told = (names: string[], message: string): Notice[] =>
      names.length > 0 ? [aboutFiles('info', names.toSorted(), message)] : []
    return [
      ...told(this.replaced, 'Changed on the server, so the earlier download was replaced.'),
      ...told(this.missing, 'Not on the server.'),
      ...this.unfinished.map((message): Notice => ({ level: 'warning', message })),
      ...[...this.warnings].map(([message, names]) => aboutFiles('warning', [...names].sort(), message)),
      ...failureNotices(this.failures),
    ]
  }

  /** A run fails as a whole only if files failed and none is in place. */
  failure(): SluiceError | undefined {
    if (this.failures.length === 0 || this.fetched + this.current > 0) return undefined
    const [first, ...others] = this.failures
    const lead = others.length > 0 ? `All ${counted(this.failures.length, 'file')} failed. ` : ''
    return failureOf(lead + first.name, first)
  }

  summary(): string {
    const { fetched, bytes, current, missing, unfinished, failures } = this
    const clauses = [
      fetched > 0 ? `Downloaded ${counted(fetched, 'file')} (${byteSize(bytes)})` : 'Downloaded no file',
      current > 0 && `${formatCount(current)} up to date`,
      missing.length > 0 && `${formatCount(missing.length)} not on the server`,
      unfinished.length > 0 && `${counted(unfinished.length, 'job')} not done`,
      failures.length > 0 &&
        `${formatCount(failures.length)} failed: ${firstFew(failures.map(({ name }) => name).sort(), NAMES_SHOWN)}`,
    ]
    return `${clauses.filter(Boolean).join('; ')}.`
  }
}
