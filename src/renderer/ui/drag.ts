/** Follows the pointer from a press until its release, also outside the window. */
export function followDrag(press: PointerEvent, move: (event: PointerEvent) => void, end?: () => void): void {
  const target = press.currentTarget as HTMLElement
  target.setPointerCapture(press.pointerId)
  const listening = new AbortController()
  const { signal } = listening
  signal.onabort = end ?? null
  window.addEventListener('pointermove', move, { signal })
  window.addEventListener('pointerup', () => listening.abort(), { signal })
  window.addEventListener('pointercancel', () => listening.abort(), { signal })
}
