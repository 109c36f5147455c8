/** Spells a shortcut such as `Mod+C` for this platform. */
export const shortcut = (keys: string): string =>
  keys.replace('Mod', navigator.userAgent.includes('Macintosh') ? '⌘' : 'Ctrl')

/** A pane that appears may take the focus, but not from a field or a dialog. */
export const keyboardIsFree = (): boolean => !document.activeElement?.closest('input, [role=dialog]')
