import type { Plot } from './plot.ts'

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className })
  made.append(...children)
  return made
}

/** An element, because ECharts would parse a string as HTML. `chosen` is the series that the keyboard is on. */
export function tooltipFor({ titles, series }: Plot, index: number, chosen?: number): HTMLElement {
  const lines = series.map(({ color, describe }, place) => {
    const isChosen = series.length > 1 && place === chosen
    const line = element('div', `row figures ${isChosen ? '' : 'muted'}`, describe(index))
    if (series.length > 1) {
      const swatch = element('span', 'swatch')
      swatch.style.background = color
      line.prepend(swatch)
    }
    return line
  })
  return element('div', '', element('div', 'cut', titles[index]), ...lines)
}
