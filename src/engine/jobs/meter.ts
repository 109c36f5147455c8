import type { Progress } from '../../contract/jobs.ts'

const REPORT_EVERY_MS = 100

/** Turns a job's steps into progress, with speed and time left. */
export class Meter {
  private readonly report: (progress: Progress) => void
  private stage = ''
  private bytes = 0
  private rows = 0
  private startedAt = performance.now()
  private advancedAt = performance.now()
  private reportedAt = -Infinity

  constructor(report: (progress: Progress) => void = () => {}) {
    this.report = report
  }

  /** `bytes` and `rows` are those done since the last call. */
  advance(stage: string, fraction: number, bytes: number, rows: number, files?: Progress['files']): void {
    if (stage !== this.stage) this.restart()
    const now = (this.advancedAt = performance.now())
    this.stage = stage
    this.bytes += bytes
    this.rows += rows
    if (now - this.reportedAt < REPORT_EVERY_MS) return
    this.reportedAt = now
    const seconds = (now - this.startedAt) / 1000
    const secondsLeft = fraction > 0 ? (seconds * (1 - fraction)) / fraction : null
    this.report({
      stage,
      fraction: fraction || 0,
      bytes: this.bytes,
      rows: this.rows,
      bytesPerSecond: this.bytes / seconds,
      secondsLeft,
      ...(files && { files }),
    })
  }

  restart(): void {
    this.bytes = this.rows = 0
    this.startedAt = this.advancedAt
    this.reportedAt = -Infinity
  }
}
