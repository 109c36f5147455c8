import { onKeyStroke } from '@vueuse/core'
import { onCommands } from '../shell/commands.ts'
import { typingField } from '../ui/keys.ts'
import type { Direction } from './history.ts'

/** Answers Undo and Redo while the analysis is `inSight`. What cannot be seen is not undone. */
export function useUndo(travel: (direction: Direction) => void, inSight: () => boolean): void {
  function go(direction: Direction): void {
    const isCovered = document.activeElement?.closest('[role=dialog]:not(:has([data-has-steps]))')
    if (inSight() && !isCovered) travel(direction)
  }

  onCommands({ undo: () => go('undo'), redo: () => go('redo') })
  // Before the menu sees the key, Chromium would undo the last typing in any field, wherever the focus is.
  onKeyStroke(['z', 'Z'], (event) => {
    if (!(event.ctrlKey || event.metaKey) || typingField()) return
    event.preventDefault()
    go(event.shiftKey ? 'redo' : 'undo')
  })
}
