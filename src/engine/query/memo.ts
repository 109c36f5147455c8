import { toFailure } from '../../contract/errors.ts'

/** Remembers small answers, and drops the least recently used. Those who ask at once share the work. */
export class Memo {
  private readonly answers = new Map<string, Promise<unknown>>()
  private readonly size: number

  constructor(size: number) {
    this.size = size
  }

  /** `work` should stop at `signal`. A failure is not remembered. */
  async get<Answer>(key: string, work: () => Promise<Answer>, signal?: AbortSignal): Promise<Answer> {
    const known = this.answers.get(key) as Promise<Answer> | undefined
    const answer = known ?? work()
    this.answers.delete(key)
    this.answers.set(key, answer)
    if (this.answers.size > this.size) this.answers.delete(this.answers.keys().next().value!)
    try {
      return await answer
    } catch (error) {
      if (this.answers.get(key) === answer) this.answers.delete(key)
      // Whoever asked first has given up, but this caller has not.
      if (known && !signal?.aborted && toFailure(error).kind === 'cancelled')
        return this.get(key, work, signal)
      throw error
    }
  }

  /** Least recently used first. */
  keys(): string[] {
    return [...this.answers.keys()]
  }

  forget(key: string): void {
    this.answers.delete(key)
  }
}
