import { shallowReactive } from 'vue'
import { typingField } from '../ui/keys.ts'

const MOST_KEPT = 200

export type Direction = 'undo' | 'redo'

/** The earlier and the undone states of documents. All that is typed in one visit to a field is one change. */
export function createHistory<State extends { id: string }>() {
  const stacks = shallowReactive(new Map<string, Record<Direction, State[]>>())
  const stacksOf = (id: string): Record<Direction, State[]> => stacks.get(id) ?? { undo: [], redo: [] }
  let typedIn: HTMLElement | undefined
  const endTyping = (): void => (typedIn = undefined)

  /** Call with the state that a change is about to replace. */
  function record(before: State): void {
    const field = typingField()
    const { undo } = stacksOf(before.id)
    if (field && field === typedIn && undo.length > 0) return
    typedIn = field
    field?.addEventListener('blur', endTyping, { once: true })
    stacks.set(before.id, { undo: [...undo, before].slice(-MOST_KEPT), redo: [] })
  }

  /** The state to go to, if there is one. */
  function travel(direction: Direction, now: State): State | undefined {
    const { undo, redo } = stacksOf(now.id)
    const target = stacksOf(now.id)[direction].at(-1)
    if (!target) return
    endTyping()
    stacks.set(
      now.id,
      direction === 'undo'
        ? { undo: undo.slice(0, -1), redo: [...redo, now] }
        : { undo: [...undo, now], redo: redo.slice(0, -1) },
    )
    return target
  }

  return {
    record,
    travel,
    can: (direction: Direction, id: string): boolean => stacksOf(id)[direction].length > 0,
    forget: (id: string): void => void stacks.delete(id),
  }
}
