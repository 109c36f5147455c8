import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { basename, join } from 'node:path'
import { SluiceError } from '../../../contract/errors.ts'
import { flushFolder } from '../../workspace/durable.ts'
import type { State } from './state.ts'

// The one step that publishes a run is the rename of its part. The new state is written beforehand, as `NEXT`, and
// holds from the moment that `STAGED` is gone. So the data and the last value move together, wherever a run is killed.

const OWN_FOLDER = '.sluice'
const STATE = 'state.json'
const NEXT = 'next.json'
const STAGED = 'staged'
const PART = /^part-\d{6,}\./

function flush(path: string): void {
  const file = openSync(path, 'r+')
  try {
    fsyncSync(file)
  } finally {
    closeSync(file)
  }
}

/** The parts of an import, and its state in a hidden folder beside them. Only the holder of its lock may change it. */
export class ImportFolder {
  readonly path: string
  readonly own: string
  /** On the same drive. */
  readonly work: string

  constructor(path: string) {
    this.path = path
    this.own = join(path, OWN_FOLDER)
    this.work = join(this.own, 'work')
  }

  /** Changes nothing. */
  state(): State | undefined {
    const path = join(this.own, this.isNextPublished() ? NEXT : STATE)
    if (!existsSync(path)) return undefined
    const state: State = JSON.parse(readFileSync(path, 'utf8'))
    // These files get deleted, so none may lie elsewhere.
    const arePlain = (names: string[]): boolean =>
      names.every((name) => name === basename(name) && !name.startsWith('.'))
    if (
      state.version === 1 &&
      arePlain([...state.parts, ...state.known]) &&
      state.parts.every((name) => PART.test(name))
    )
      return state
    throw new SluiceError('unsupported', `${path} was not written by this release of Sluice.`, {
      advice: 'Write to another folder.',
    })
  }

  /** Fails if there are parts that would be overwritten or mixed with ours. */
  checkParts(): void {
    const own = new Set(this.state()?.parts)
    const foreign =
      existsSync(this.path) && readdirSync(this.path).find((name) => PART.test(name) && !own.has(name))
    if (!foreign) return
    throw new SluiceError('changed', `${this.path} holds ${foreign}, which this import did not write.`, {
      advice: 'Write to another folder, or move that file away.',
    })
  }

  /** Finishes or undoes a publication that was cut short, and clears what is left over. */
  tidy(): void {
    if (this.isNextPublished()) renameSync(join(this.own, NEXT), join(this.own, STATE))
    else rmSync(join(this.own, NEXT), { force: true })
    flushFolder(this.own)
    const kept = new Set([STATE, 'lock', ...(this.state()?.known ?? [])])
    for (const name of readdirSync(this.own))
      if (!kept.has(name)) rmSync(join(this.own, name), { recursive: true })
  }

  startWork(): void {
    this.tidy()
    this.checkParts()
    mkdirSync(this.work)
  }

  /** `file` becomes the last of the state's parts. Parts that the state no longer has go first, so no row shows twice. */
  publish(file: string, state: State): void {
    const before = this.state()
    const kept = new Set(state.parts)
    const obsolete = before?.parts.filter((name) => !kept.has(name)) ?? []
    if (obsolete.length > 0) {
      this.write(STATE, { ...before!, rowCount: 0 })
      for (const name of obsolete) rmSync(join(this.path, name), { force: true })
    }
    renameSync(file, join(this.own, STAGED))
    for (const name of [STAGED, ...state.known]) flush(join(this.own, name))
    flushFolder(this.own)
    this.write(NEXT, state)
    renameSync(join(this.own, STAGED), join(this.path, state.parts.at(-1)!))
    flushFolder(this.path)
  }

  /** For a run that adds no part. */
  amend(state: State): void {
    this.write(STATE, state)
  }

  private isNextPublished(): boolean {
    return existsSync(join(this.own, NEXT)) && !existsSync(join(this.own, STAGED))
  }

  private write(name: string, state: State): void {
    const draft = join(this.work, name)
    writeFileSync(draft, JSON.stringify(state, null, 2), { flush: true })
    renameSync(draft, join(this.own, name))
    flushFolder(this.own)
  }
}
