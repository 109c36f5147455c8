import { useEventBus } from '@vueuse/core'
import type { Command } from '../../contract/desktop.ts'
import { typingField } from '../ui/keys.ts'

const bus = () => useEventBus<Command>('command')

/** A text field keeps its own undo. CodeMirror has a history of its own, which answers the event. */
export function runCommand(command: Command): void {
  const field = (command === 'undo' || command === 'redo') && typingField()
  if (!field) return bus().emit(command)
  const inputType = command === 'undo' ? 'historyUndo' : 'historyRedo'
  if (field.isContentEditable) field.dispatchEvent(new InputEvent('beforeinput', { inputType }))
  else document.execCommand(command)
}

/** Answers menu commands for as long as the calling component is shown. */
export function onCommands(handlers: Partial<Record<Command, () => unknown>>): void {
  bus().on((command) => handlers[command]?.())
}
