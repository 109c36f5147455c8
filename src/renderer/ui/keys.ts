import { isFocusParked } from './keep-focus.ts'

/** Spells a shortcut such as `Mod+C` for this platform. */
export const shortcut = (keys: string): string =>
  keys.replace('Mod', navigator.userAgent.includes('Macintosh') ? '⌘' : 'Ctrl')

/** A pane that appears may take the focus, but not from a field, a dialog or the steps. */
export const keyboardIsFree = (): boolean =>
  !document.activeElement?.closest(
    isFocusParked() ? '[role=dialog]' : 'input, [role=dialog], [data-keeps-focus]',
  )

/** The text field or editor that has the focus. The SQL editor is in a shadow root. */
export function typingField(): HTMLElement | undefined {
  const focused = document.activeElement?.shadowRoot?.activeElement ?? document.activeElement
  const fields = 'input:not([type=checkbox], [type=radio]), textarea, [contenteditable=true]'
  return focused?.closest<HTMLElement>(fields) ?? undefined
}
