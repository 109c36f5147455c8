import type { ChartMark } from '../../../contract/charts.ts'
import type { Frame } from './frame.ts'
import type { Panel } from './layout.ts'
import type { Sketch } from './sketch.ts'

/** All that is needed to draw one panel's marks. */
export interface Pen {
  frame: Frame
  panel: Panel
  marks: ChartMark[]
  sketch: Sketch
  /** What a mark's opacity is multiplied by: less than 1 where a brush leaves it out. */
  strength(mark: Partial<ChartMark>): number
}
