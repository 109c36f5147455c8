import { useEventListener, useTimeoutFn } from '@vueuse/core'
import { onScopeDispose } from 'vue'
import { isUsable, nearestTo, type Place, placesOf } from './nearest-control.ts'

/** Dialogs, menus and lists that move the focus themselves have done so by then. */
const SETTLE_MS = 50

let standIn: HTMLElement | undefined

/** Whether the focus is where it was put for want of a better place, and the user has done nothing since. */
export const isFocusParked = (): boolean => document.activeElement === standIn

/** When the control in focus is removed or disabled, moves the focus to one nearby. Chromium would drop it. */
export function useKeptFocus(): void {
  let last: { control: Element; places: Place[] } | undefined
  let usesPointer = false

  function rescue(): void {
    // After a click, a focus that nobody sees would only catch the next key.
    if (usesPointer || !last || isUsable(last.control)) return
    if (document.activeElement !== document.body && document.activeElement !== last.control) return
    standIn = nearestTo(last.places)
    standIn?.focus()
  }

  const { start } = useTimeoutFn(rescue, SETTLE_MS, { immediate: false })
  const observer = new MutationObserver(() => last && !isUsable(last.control) && start())
  onScopeDispose(() => observer.disconnect())

  useEventListener('focusin', ({ target }) => {
    const control = target as Element
    last = { control, places: placesOf(control) }
    observer.disconnect()
    observer.observe(control, { attributeFilter: ['disabled'] })
    // Not whole subtrees, which change at every scroll of a grid.
    for (const { parent } of last.places) observer.observe(parent, { childList: true })
  })

  useEventListener(
    ['keydown', 'pointerdown', 'wheel'],
    ({ type }) => {
      usesPointer = type !== 'keydown'
      standIn = undefined
    },
    { capture: true, passive: true },
  )
}
