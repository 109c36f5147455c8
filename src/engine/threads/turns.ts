import { closeSync, openSync, writeFileSync } from 'node:fs'
import { Recycled } from '../vectors/recycled.ts'

/** Shared by the threads that write one file: the number of the piece that is next, or `GIVEN_UP`. */
export type Turn = Int32Array

const GIVEN_UP = -1
/** A thread that would hold back more than this waits. */
const MAX_HELD_BYTES = 64 << 20

const memory = new Recycled(16 << 20)

export const newTurn = (): Turn => new Int32Array(new SharedArrayBuffer(4))

function pass(turn: Turn, next: number): void {
  Atomics.store(turn, 0, next)
  Atomics.notify(turn, 0)
}

/** Lets the pieces that wait fail. A thread that has died cannot do so itself. */
export const giveUp = (turn: Turn): void => pass(turn, GIVEN_UP)

/**
 * Appends one piece to a file. The thread whose turn it is writes as it goes, and the others hold their bytes back,
 * so little is in memory however long the pieces are. Pieces must be started in their order.
 */
export class PieceWriter implements Disposable {
  private written = 0
  private held: Uint8Array[] = []
  private heldBytes = 0
  private readonly path: string
  private readonly turn: Turn
  private readonly piece: number
  private descriptor?: number
  private isFinished = false

  constructor(path: string, turn: Turn, piece: number) {
    this.path = path
    this.turn = turn
    this.piece = piece
    memory.start()
  }

  write(bytes: Uint8Array): void {
    this.written += bytes.length
    if (Atomics.load(this.turn, 0) === this.piece || this.heldBytes + bytes.length > MAX_HELD_BYTES)
      return this.append(bytes)
    const copy = memory.allocate(bytes.length)
    copy.set(bytes)
    this.held.push(copy)
    this.heldBytes += bytes.length
  }

  /** Gives the piece's length. */
  finish(): number {
    this.append()
    this.isFinished = true
    return this.written
  }

  /** Passes the turn on. After a failure, it lets the later pieces fail too, but leaves the earlier ones to end. */
  [Symbol.dispose](): void {
    this.awaitTurn()
    if (this.descriptor !== undefined) closeSync(this.descriptor)
    pass(this.turn, this.isFinished ? this.piece + 1 : GIVEN_UP)
  }

  private awaitTurn(): boolean {
    for (;;) {
      const now = Atomics.load(this.turn, 0)
      if (now === this.piece || now === GIVEN_UP) return now === this.piece
      Atomics.wait(this.turn, 0, now)
    }
  }

  private append(...parts: Uint8Array[]): void {
    if (!this.awaitTurn()) throw new Error('An earlier part of the file could not be written.')
    this.descriptor ??= openSync(this.path, 'a')
    for (const bytes of [...this.held, ...parts]) writeFileSync(this.descriptor, bytes)
    this.held = []
    this.heldBytes = 0
  }
}
