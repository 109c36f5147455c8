import { computed, type MaybeRefOrGetter, onScopeDispose, shallowReactive, toValue } from 'vue'
import { type Command, COMMANDS } from '../../contract/commands.ts'
import { shortcut, typingField } from '../ui/keys.ts'

/** One that is no function does not apply just now. */
type Handlers = Partial<Record<Command, false | undefined | (() => unknown)>>

const listening = shallowReactive(new Set<MaybeRefOrGetter<Handlers>>())

const handlersOf = (command: Command): (() => unknown)[] =>
  [...listening].flatMap((handlers) => toValue(handlers)[command] || [])

/** Those that something on the screen answers. */
export const offeredCommands = computed(() =>
  (Object.keys(COMMANDS) as Command[]).filter((command) => handlersOf(command).length > 0),
)

/** A command's shortcut, as this platform spells it. */
export const keysOf = (command: Command): string => shortcut(COMMANDS[command].keys ?? '')

/** A text field keeps its own undo. CodeMirror has a history of its own, which answers the event. */
export function runCommand(command: Command): void {
  const field = (command === 'undo' || command === 'redo') && typingField()
  if (!field) return handlersOf(command).forEach((handle) => handle())
  const inputType = command === 'undo' ? 'historyUndo' : 'historyRedo'
  if (field.isContentEditable) field.dispatchEvent(new InputEvent('beforeinput', { inputType }))
  else document.execCommand(command)
}

/** They move the focus into the pane, which a dialog covers, or take the pane and its dialog away. */
const IN_THE_PANE: Command[] = ['search', 'add-filter', 'add-step', 'go-to-row', 'next-tab', 'previous-tab']

/** The native menu and its shortcuts know nothing of the page's dialogs. */
export function runFromMenu(command: Command): void {
  if (!(IN_THE_PANE.includes(command) && document.querySelector('.veil'))) runCommand(command)
}

/** Answers commands for as long as the calling component is shown. */
export function onCommands(handlers: MaybeRefOrGetter<Handlers>): void {
  listening.add(handlers)
  onScopeDispose(() => listening.delete(handlers))
}
