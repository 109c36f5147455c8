import { flushFile } from './durable.ts'

const STEP_BYTES = 8 << 20

/** Sends a growing file to the drive while the work goes on, so that its last flush has little to wait for. */
export class EarlyFlush {
  private readonly path: string
  private unflushed = 0
  private isBusy = false
  private last?: Promise<void>

  constructor(path: string) {
    this.path = path
  }

  wrote(bytes: number): void {
    this.unflushed += bytes
    if (this.isBusy || this.unflushed < STEP_BYTES) return
    this.unflushed = 0
    this.isBusy = true
    // After a failure it stays busy, so that `settle` meets it.
    this.last = flushFile(this.path).then(() => void (this.isBusy = false))
    this.last.catch(() => {})
  }

  /** The system tells of a failed write only once, so a later flush could not. */
  async settle(): Promise<void> {
    await this.last
  }
}
