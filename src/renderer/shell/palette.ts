import { type Component, onScopeDispose, shallowReactive } from 'vue'

export interface PaletteEntry {
  name: string
  group: string
  icon: Component
  /** Shown at the end of its line. */
  note?: string
  /** Other words by which it is found. */
  also?: string
  run(): unknown
}

const offers = shallowReactive(new Set<() => PaletteEntry[]>())

/** Adds to the palette for as long as the calling component is shown. */
export function offerInPalette(entries: () => PaletteEntry[]): void {
  offers.add(entries)
  onScopeDispose(() => offers.delete(entries))
}

export const offeredEntries = (): PaletteEntry[] => [...offers].flatMap((entries) => entries())
