/** Allows a second's worth at once. Whoever is let in may overdraw, and those who follow wait for that. */
export class Rate {
  private readonly perSecond: number
  private allowance: number
  private lookedAt = performance.now()

  constructor(perSecond: number) {
    this.perSecond = this.allowance = perSecond
  }

  /** Milliseconds until another event is allowed. */
  get wait(): number {
    const now = performance.now()
    this.allowance = Math.min(
      this.perSecond,
      this.allowance + ((now - this.lookedAt) * this.perSecond) / 1000,
    )
    this.lookedAt = now
    return Math.max(0, ((1 - this.allowance) * 1000) / this.perSecond)
  }

  spend(events: number): void {
    this.allowance -= events
  }
}
