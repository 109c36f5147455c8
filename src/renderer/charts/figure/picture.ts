import { type ECharts, init, use } from 'echarts/core'
import { CanvasRenderer } from 'echarts/renderers'
import { chartTitle } from '../../../contract/chart-text.ts'
import { oneLine } from '../../ui/values.ts'
import { frameOf } from './frame.ts'
import { textWidth } from './layout.ts'
import { chartOption } from './option.ts'
import type { Scene } from './scene.ts'
import { type Paint, Sketch } from './sketch.ts'

use([CanvasRenderer])

const MARGIN = 20
const LINE = 18
const LEAST = { width: 720, height: 360 }
const LEGEND_LABEL_PIXELS = 200
const RAMP_STOP_PIXELS = 5

/** A picture stands alone, so it gets the theme's colours in place of its variables. */
function paintOf(surface: HTMLElement): Paint {
  const known = new Map<string, string>()
  return (color) => {
    if (!known.has(color)) {
      surface.style.color = color
      known.set(color, getComputedStyle(surface).color)
      surface.style.color = ''
    }
    return known.get(color)!
  }
}

/** Draws from `top` on, and gives the height that it took. */
function drawLegend(
  { spec, data, colors, shades }: Scene,
  sketch: Sketch,
  top: number,
  right: number,
): number {
  let [x, y] = [MARGIN, top + LINE / 2]
  function write(label: string, swatch?: string): void {
    const width = Math.min(textWidth(label) * 1.1, LEGEND_LABEL_PIXELS) + (swatch ? 14 : 0)
    if (x + width > right) [x, y] = [MARGIN, y + LINE]
    if (swatch) sketch.box({ left: x, top: y - 5, width: 9, height: 9 }, { fill: swatch })
    sketch.text(oneLine(label), [x + (swatch ? 14 : 0), y], { width: LEGEND_LABEL_PIXELS })
    x += width + 10
  }
  if (data.color) write(spec.color!)
  data.color?.slots.forEach(({ label }, index) => write(label, colors[index]))
  if (shades) {
    if (data.color) [x, y] = [MARGIN, y + LINE]
    write(shades.title)
    write(shades.ends[0])
    for (const { color, opacity } of shades.ramp) {
      sketch.box({ left: x - 5, top: y - 5, width: RAMP_STOP_PIXELS, height: 9 }, { fill: color, opacity })
      x += RAMP_STOP_PIXELS
    }
    write(shades.ends[1])
  }
  return data.color || shades ? y + LINE / 2 - top : 0
}

/** The chart as it is zoomed, with its title, legend and notes, and without its brush. */
function draw<Result>(
  scene: Scene,
  surface: HTMLElement,
  title: string | undefined,
  renderer: 'svg' | 'canvas',
  read: (chart: ECharts) => Result,
): Result {
  const size = {
    width: Math.max(surface.clientWidth, LEAST.width),
    height: Math.max(surface.clientHeight, LEAST.height),
  }
  const [sketch, paint] = [new Sketch(), paintOf(surface)]
  sketch.text(oneLine(title || chartTitle(scene.spec)), [MARGIN, MARGIN + 6], {
    fill: 'var(--text)',
    fontSize: 15,
    fontWeight: 600,
    width: size.width,
  })
  const top = MARGIN + 22 + drawLegend(scene, sketch, MARGIN + 22, MARGIN + size.width)
  const bottom = top + size.height
  scene.notes.forEach((note, index) =>
    sketch.text(oneLine(note), [MARGIN, bottom + (index + 0.8) * LINE], { width: size.width }),
  )
  const chart = init(renderer === 'svg' ? null : document.createElement('div'), null, {
    renderer,
    ssr: renderer === 'svg',
    devicePixelRatio: 2,
    width: size.width + 2 * MARGIN,
    height: bottom + scene.notes.length * LINE + MARGIN,
  })
  try {
    const frame = frameOf(scene, { left: MARGIN, top, ...size })
    chart.setOption({ ...chartOption(frame, [], paint, sketch), backgroundColor: paint('var(--surface)') })
    return read(chart)
  } finally {
    chart.dispose()
  }
}

export const svgOf = (scene: Scene, surface: HTMLElement, title?: string): string =>
  draw(scene, surface, title, 'svg', (chart) => chart.renderToSVGString())

/** In base 64, at twice the size for sharp screens and print. */
export const pngOf = (scene: Scene, surface: HTMLElement, title?: string): string =>
  draw(scene, surface, title, 'canvas', (chart) => chart.getDataURL({ pixelRatio: 2 }).split(',')[1])
