import { setImmediate } from 'node:timers/promises'
import { SluiceError } from '../../contract/errors.ts'
import { byteSize } from '../text/words.ts'
import type { Arrival, Channel } from './channel.ts'
import { pause } from './pause.ts'
import type { Tally } from './tally.ts'

const LOOK_EVERY_MS = 50

interface Group {
  entries: { arrivals: Arrival[]; alongside?: () => void }[]
  committed: Promise<void>
}

/** The sources' side of the channel. */
export class Intake {
  readonly channel: Channel
  readonly tally: Tally
  /** Asks the sources to stop. */
  readonly signal: AbortSignal
  /** Set while a source waits for room, so that a batch is cut without waiting for its time. */
  isCramped = false
  private readonly capacity: number
  private readonly once: boolean
  private group?: Group
  private groupBytes = 0

  constructor(channel: Channel, capacity: number, tally: Tally, signal: AbortSignal, once: boolean) {
    this.once = once
    this.channel = channel
    this.capacity = capacity
    this.tally = tally
    this.signal = signal
  }

  /** A file that is larger than the channel goes through it alone. */
  hasRoom(bytes = 0): boolean {
    const { bytes: held, waitingBytes } = this.channel
    const free = this.capacity - held - this.groupBytes
    this.isCramped = free <= 0 || (bytes > free && waitingBytes > 0)
    if (free <= 0) {
      const aside = held - waitingBytes
      const advice =
        aside > waitingBytes
          ? ` What was set aside takes ${byteSize(aside)}: discard it, or try it again.`
          : ''
      this.tally.warn(`The channel is full, so the source is held back.${advice}`, 'full')
    }
    return !this.isCramped
  }

  /** Gives false if the sources are to stop. */
  async room(bytes = 0): Promise<boolean> {
    while (!this.signal.aborted && !this.hasRoom(bytes)) {
      if (this.once && this.channel.bytes >= this.capacity && this.channel.waitingBytes === 0)
        throw new SluiceError('limit', 'The channel is full of what was set aside.', {
          advice: 'Discard that or try it again, or raise the capacity.',
        })
      await pause(LOOK_EVERY_MS, this.signal)
    }
    return !this.signal.aborted
  }

  /**
   * Resolves once the arrivals are on disk, with whatever `alongside` notes, such as the source's position. All that
   * arrives in one turn of the event loop shares a commit.
   */
  put(arrivals: Arrival[], alongside?: () => void): Promise<void> {
    this.group ??= { entries: [], committed: setImmediate().then(() => this.commit()) }
    this.group.entries.push({ arrivals, alongside })
    for (const { body } of arrivals) this.groupBytes += body?.length ?? 0
    return this.group.committed
  }

  async flush(): Promise<void> {
    await this.group?.committed
  }

  private commit(): void {
    const { entries } = this.group!
    this.group = undefined
    this.groupBytes = 0
    this.channel.commit(() => {
      for (const { arrivals, alongside } of entries) {
        this.channel.add(arrivals)
        alongside?.()
      }
    })
    for (const { arrivals } of entries)
      for (const { origin, file, reason } of arrivals)
        if (reason) this.tally.setAside(1, file ? origin : `an event from ${origin}`, reason)
  }
}
