import { useEventBus } from '@vueuse/core'
import type { Command } from '../../contract/desktop.ts'

const bus = () => useEventBus<Command>('command')

export const runCommand = (command: Command): void => bus().emit(command)

/** Answers menu commands for as long as the calling component is shown. */
export function onCommands(handlers: Partial<Record<Command, () => unknown>>): void {
  bus().on((command) => handlers[command]?.())
}
