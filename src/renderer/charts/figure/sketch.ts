import { type Box, FONT } from './layout.ts'

export interface Ink {
  fill?: string
  stroke?: string
  opacity?: number
  lineWidth?: number
}

interface Lettering {
  fill?: string
  align?: 'left' | 'center' | 'right'
  fontSize?: number
  fontWeight?: number
  /** Longer text is cut. */
  width?: number
  upright?: boolean
}

export type Pixel = [x: number, y: number]
/** Turns a theme's variable into what the picture needs. */
export type Paint = (color: string) => string

const spell = ([x, y]: Pixel): string => `${x.toFixed(1)} ${y.toFixed(1)}`

/** Collects shapes for ECharts to draw. All of one ink become one path, so that thousands of cells stay light. */
export class Sketch {
  private readonly paths = new Map<string, { ink: Ink; parts: string[] }>()
  private readonly texts: { text: string; at: Pixel; lettering: Lettering }[] = []

  /** Edges lie on whole pixels, so that neighbours meet without a seam. */
  box({ left, top, width, height }: Box, ink: Ink): void {
    const [x, y] = [Math.round(left), Math.round(top)]
    const [right, bottom] = [
      Math.max(Math.round(left + width), x + 1),
      Math.max(Math.round(top + height), y + 1),
    ]
    this.add(`M${x} ${y}H${right}V${bottom}H${x}Z`, ink)
  }

  line(pixels: Pixel[], ink: Ink): void {
    this.add(`M${pixels.map(spell).join('L')}${ink.fill ? 'Z' : ''}`, ink)
  }

  /** Dots of different `layers` darken each other where they overlap. */
  dot([x, y]: Pixel, radius: number, ink: Ink, layer = 0): void {
    const arc = (by: number): string => `a${radius} ${radius} 0 1 0 ${by} 0`
    this.add(`M${spell([x - radius, y])}${arc(2 * radius)}${arc(-2 * radius)}Z`, ink, layer)
  }

  text(text: string, at: Pixel, lettering: Lettering = {}): void {
    this.texts.push({ text, at, lettering })
  }

  elements(paint: Paint): object[] {
    const paths = [...this.paths.values()].map(({ ink: { fill, stroke, ...rest }, parts }) => ({
      type: 'path',
      shape: { pathData: parts.join('') },
      style: {
        ...rest,
        fill: fill ? paint(fill) : 'none',
        stroke: stroke && paint(stroke),
        lineJoin: 'round',
      },
    }))
    const texts = this.texts.map(
      ({ text, at: [x, y], lettering: { upright, fill = 'var(--muted)', ...rest } }) => ({
        type: 'text',
        x,
        y,
        rotation: upright ? Math.PI / 2 : 0,
        style: {
          text,
          fontFamily: FONT.family,
          fontSize: FONT.size,
          verticalAlign: 'middle',
          overflow: 'truncate',
          ellipsis: '…',
          ...rest,
          fill: paint(fill),
        },
      }),
    )
    return [...paths, ...texts]
  }

  private add(part: string, ink: Ink, layer = 0): void {
    const key = `${ink.fill} ${ink.stroke} ${ink.opacity} ${ink.lineWidth} ${layer}`
    if (!this.paths.has(key)) this.paths.set(key, { ink, parts: [] })
    this.paths.get(key)!.parts.push(part)
  }
}
