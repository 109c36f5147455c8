/** Spells a shortcut such as `Mod+C` for this platform. */
export const shortcut = (keys: string): string =>
  keys.replace('Mod', navigator.userAgent.includes('Macintosh') ? '⌘' : 'Ctrl')
