const CONTROLS = 'button, a[href], input, select, textarea, summary, [tabindex]'
/** Parts of the page that can take the focus themselves, when no control is left in them. */
const REGIONS = 'section, article, [tabindex]'
/** Stands for the pane as a whole. */
const CURRENT_TAB = '[data-tab-strip] [aria-current=true]'

/** Where an element is, in a form that outlasts it. */
export interface Place {
  parent: HTMLElement
  before: Element[]
}

/** Of the element and of each around it, going outwards. */
export function placesOf(element: Element): Place[] {
  const parent = element.parentElement
  if (!parent || element === document.body) return []
  const siblings = [...parent.children]
  return [{ parent, before: siblings.slice(0, siblings.indexOf(element)) }, ...placesOf(parent)]
}

export const isUsable = (control: Element): boolean =>
  !control.matches(':disabled') && control.checkVisibility({ visibilityProperty: true })

function controlNear({ parent, before }: Place): HTMLElement | undefined {
  const controls = [...parent.querySelectorAll<HTMLElement>(CONTROLS)].filter(
    (control) => control.tabIndex >= 0 && isUsable(control) && !control.closest('[aria-hidden=true]'),
  )
  const earlier = before.findLast((sibling) => sibling.parentElement === parent)
  const follows = (control: Element): boolean =>
    !earlier || earlier.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING
  return controls.find(follows) ?? controls.at(-1)
}

/** In the smallest part that is left around a control: what replaced it or follows it, or else what came before. */
export function nearestTo(places: Place[]): HTMLElement | undefined {
  for (const place of places.filter(({ parent }) => parent.checkVisibility())) {
    const { parent } = place
    // A whole pane or dialog has gone, so nothing is near.
    const tab = parent.matches('main, body') && document.querySelector<HTMLElement>(CURRENT_TAB)
    const control = tab || controlNear(place)
    if (control) return control
    if (!parent.matches(REGIONS)) continue
    if (!parent.hasAttribute('tabindex')) parent.tabIndex = -1
    return parent
  }
}
