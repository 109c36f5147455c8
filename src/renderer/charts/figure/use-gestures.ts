import { computed, type Ref, ref, shallowRef, watch } from 'vue'
import type { Channel, ChartMark } from '../../../contract/charts.ts'
import type { Filter } from '../../../contract/view.ts'
import { followDrag } from '../../ui/drag.ts'
import { pointOf } from './draw-cells.ts'
import { type Frame, placeAt } from './frame.ts'
import type { Panel } from './layout.ts'
import { toggled, withSlots } from './picks.ts'
import type { Place } from './scene.ts'
import type { Pixel } from './sketch.ts'
import { slotAt } from './slot-ruler.ts'

/** A press that moves further than this is a drag. */
const DRAG_PIXELS = 4
const POINT_PIXELS = 14
export const AXES = ['x', 'y'] as const

export interface Cursor extends Place {
  point?: ChartMark
  /** Where the pointer is, unless the keyboard put the cursor here. */
  pixel?: Pixel
}

export interface Hands {
  brush(): Filter[]
  /** Undefined where a brush cannot be drawn. */
  setBrush(): ((filters: Filter[]) => void) | undefined
  zoom: Ref<Filter[]>
}

interface Gestures {
  cursor: Ref<Cursor | undefined>
  /** Where a drag began. It ends at the cursor. */
  anchor: Ref<Place | undefined>
  /** The next drag zooms. */
  zooming: Ref<boolean>
  hover(event: PointerEvent): void
  press(event: PointerEvent): void
  onKey(event: KeyboardEvent): void
  leave(): void
  pickColor(slot: number, adding: boolean): void
}

/** What the pointer and the keys do to a chart. Brushes and zooms are of whole slots, so they match the marks exactly. */
export function useGestures(frame: Readonly<Ref<Frame | undefined>>, hands: Hands): Gestures {
  const cursor = shallowRef<Cursor>()
  const anchor = shallowRef<Place>()
  const zooming = ref(false)
  let isDragging = false
  const scene = computed(() => frame.value!.scene)
  const axes = computed(() => AXES.filter((channel) => scene.value.data[channel]))
  const leave = (): void => void (cursor.value = anchor.value = undefined)
  watch(() => frame.value?.scene, leave, { flush: 'sync' })

  const toggle = (picks: [Channel, number][], adding: boolean): void =>
    hands.setBrush()?.(toggled(scene.value, hands.brush(), picks, adding))

  function finish(zooms: boolean, adding: boolean): void {
    const [from, to] = [anchor.value, cursor.value]
    anchor.value = undefined
    if (!to || axes.value.length === 0) return
    if (!from)
      return zooms
        ? undefined
        : toggle(
            axes.value.map((channel) => [channel, to[channel]]),
            adding,
          )
    const picks = axes.value.map((channel): [Channel, number[]] => [
      channel,
      scene.value[channel]!.shown.filter((slot) => (slot - from[channel]) * (slot - to[channel]) <= 0),
    ])
    if (!zooms) return hands.setBrush()!(withSlots(scene.value, hands.brush(), picks))
    hands.zoom.value = withSlots(scene.value, [], picks)
    zooming.value = false
  }

  function pixelOfEvent({ clientX, clientY }: PointerEvent, surface: Element): Pixel {
    const { left, top } = surface.getBoundingClientRect()
    return [clientX - left, clientY - top]
  }

  function cursorIn(panel: Panel, pixel: Pixel): Cursor {
    const { x, y } = scene.value
    const [along, up] = placeAt(frame.value!, panel, pixel)
    return { facet: panel.facet, x: slotAt(x, along), y: y ? slotAt(y, up) : 0, pixel }
  }

  function nearestPoint(panel: Panel, [x, y]: Pixel): ChartMark | undefined {
    let [nearest, reach] = [undefined as ChartMark | undefined, POINT_PIXELS]
    for (const mark of scene.value.marks) {
      if (mark.facet !== panel.facet) continue
      const [markX, markY] = pointOf(frame.value!, panel, mark)
      const distance = Math.hypot(markX - x, markY - y)
      if (distance < reach) [nearest, reach] = [mark, distance]
    }
    return nearest
  }

  function hover(event: PointerEvent): void {
    if (isDragging) return
    const pixel = pixelOfEvent(event, event.currentTarget as Element)
    const panel = frame.value?.panels.find((each) =>
      placeAt(frame.value!, each, pixel).every((share) => share >= -0.01 && share <= 1.01),
    )
    const point = panel && scene.value.hasPoints ? nearestPoint(panel, pixel) : undefined
    anchor.value = undefined
    cursor.value = panel && { ...cursorIn(panel, pixel), ...(point && { x: point.x, y: point.y, point }) }
  }

  function press(down: PointerEvent): void {
    hover(down)
    const [start, surface] = [cursor.value, down.currentTarget as Element]
    if (!start) return
    const drawn = scene.value
    isDragging = true
    function extend(move: PointerEvent): void {
      if (frame.value?.scene !== drawn) return
      if (Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > DRAG_PIXELS)
        anchor.value = start
      if (anchor.value) cursor.value = cursorIn(frame.value.panels[start!.facet], pixelOfEvent(move, surface))
    }
    followDrag(down, extend, () => {
      isDragging = false
      finish(zooming.value || down.altKey || !hands.setBrush(), down.shiftKey)
    })
  }

  function step(channel: 'x' | 'y' | 'facet', by: number, extending: boolean): void {
    const { x, y } = scene.value
    const from = cursor.value ?? { facet: 0, x: x.shown[0], y: y?.shown[0] ?? 0 }
    const slots =
      channel === 'facet' ? frame.value!.panels.map(({ facet }) => facet) : scene.value[channel]!.shown
    const index = slots.indexOf(from[channel]) + (cursor.value || !Number.isFinite(by) ? by : 0)
    anchor.value = extending ? (anchor.value ?? from) : undefined
    cursor.value = {
      facet: from.facet,
      x: from.x,
      y: from.y,
      [channel]: slots[Math.min(Math.max(index, 0), slots.length - 1)],
    }
  }

  function onKey(event: KeyboardEvent): void {
    if (!frame.value || event.ctrlKey || event.metaKey) return
    const { y } = scene.value
    const move = (channel: 'x' | 'y' | 'facet', by: number) => (): void => step(channel, by, event.shiftKey)
    const up = y && y.centre(y.shown[0]) > y.centre(y.shown.at(-1)!) ? -1 : 1
    const keys: Partial<Record<string, () => void>> = {
      ArrowLeft: move('x', -1),
      ArrowRight: move('x', 1),
      ArrowUp: y ? move('y', up) : move('x', -1),
      ArrowDown: y ? move('y', -up) : move('x', 1),
      Home: move('x', -Infinity),
      End: move('x', Infinity),
      PageUp: move('facet', -1),
      PageDown: move('facet', 1),
      Enter: () => finish(zooming.value || !hands.setBrush(), event.shiftKey),
      '+': () => finish(true, false),
      Escape() {
        if (!anchor.value && hands.brush().length > 0 && hands.setBrush()) hands.setBrush()!([])
        else if (!anchor.value) hands.zoom.value = []
        leave()
      },
    }
    if (keys[event.key]) event.preventDefault()
    keys[event.key]?.()
  }

  return {
    cursor,
    anchor,
    zooming,
    hover,
    press,
    onKey,
    leave: () => void (isDragging || leave()),
    pickColor: (slot, adding) => toggle([['color', slot]], adding),
  }
}
