import { filterFor } from '../../../contract/chart-brush.ts'
import { channelAxis } from '../../../contract/chart-text.ts'
import type { Channel } from '../../../contract/charts.ts'
import type { Filter } from '../../../contract/view.ts'
import { keptIn, type Scene } from './scene.ts'
import { isScale } from './slot-ruler.ts'

/** Puts these slots in place of what the filters said of their columns. */
export function withSlots({ spec, data }: Scene, filters: Filter[], picks: [Channel, number[]][]): Filter[] {
  const columnOf = (channel: Channel): string => channelAxis(spec, channel)!.column
  return [
    ...filters.filter(({ column }) => picks.every(([channel]) => columnOf(channel) !== column)),
    ...picks.flatMap(([channel, slots]) =>
      slots.length > 0 ? filterFor(columnOf(channel), data[channel]!, slots) : [],
    ),
  ]
}

/** The brush after a click on a slot of each of these channels. */
export function toggled(
  scene: Scene,
  brush: Filter[],
  picks: [Channel, number][],
  adding: boolean,
): Filter[] {
  const chosen = picks.map(
    ([channel]) => keptIn(scene, channel, brush)?.flatMap((kept, slot) => (kept ? slot : [])) ?? [],
  )
  const isChosen = picks.every(([, slot], index) => chosen[index].includes(slot))
  // A click anywhere on a scale lets go of a range.
  const clears =
    !adding &&
    picks.every(([channel, slot], index) =>
      isScale(scene.data[channel]!) ? chosen[index].length > 0 : String(chosen[index]) === String(slot),
    )
  const slotsOf = (slot: number, before: number[]): number[] => {
    if (!adding) return clears ? [] : [slot]
    return isChosen && picks.length === 1 ? before.filter((each) => each !== slot) : [...before, slot]
  }
  return withSlots(
    scene,
    brush,
    picks.map(([channel, slot], index) => [channel, slotsOf(slot, chosen[index])]),
  )
}
