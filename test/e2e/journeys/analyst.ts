import { look, makeSmall } from '../look.ts'
import { expect, test } from '../sluice.ts'

const MAX_PRESSES = 150

/** Runs in the page: the key that brings the focus nearer to a control, or null once it is there. */
function keyTowards(control) {
  const focused = document.activeElement
  const pointed = document.getElementById(focused.getAttribute('aria-activedescendant'))
  if (control.contains(focused) || control.contains(pointed)) return null
  const isAfter = (other) => other.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING
  const group = control.closest('[role=tablist], [role=menu], [role=listbox]')
  if (group?.role === 'tablist' && group.contains(focused))
    return isAfter(focused) ? 'ArrowRight' : 'ArrowLeft'
  const isBeside =
    control.type === 'radio' ? focused.name === control.name : group?.contains(pointed ?? focused)
  if (isBeside) return isAfter(pointed ?? focused) ? 'ArrowDown' : 'ArrowUp'
  return isAfter(focused) || focused === document.body ? 'Tab' : 'Shift+Tab'
}

/** Works the window with the mouse, and checks each screen on the way. */
class ByMouse {
  constructor(sluice) {
    this.sluice = sluice
  }

  open(...paths) {
    return this.sluice.drop(...paths)
  }

  use(control) {
    return control.click()
  }

  async reach() {}

  look(name) {
    return look(this.sluice, name)
  }

  press(button, within?) {
    return this.use(this.sluice.button(button, within))
  }

  show(section) {
    return this.use(this.sluice.section(section))
  }

  async type(field, text) {
    await this.reach(field)
    await field.fill(text)
  }

  /** A select's list is native, so it cannot be driven. */
  async select(field, label) {
    await this.reach(field)
    await field.selectOption({ label })
  }

  /** From a list under a search field. */
  async pick(search, name) {
    const { page } = this.sluice
    await this.type(page.getByRole('searchbox', { name: search }), name)
    await this.use(page.getByRole('option', { name, exact: true }))
  }

  async saveAs(name) {
    const path = await this.sluice.saveAs(name)
    await this.press('Save as…')
    return path
  }
}

/** Gets to each control with Tab and the arrows, and never points at one. */
class ByKeyboard extends ByMouse {
  async open(...paths) {
    await this.sluice.choose(...paths)
    await this.sluice.menu('open-files')
  }

  async reach(control) {
    await expect(control).toBeEnabled()
    for (let presses = 0, key; (key = await control.evaluate(keyTowards)); presses++) {
      if (presses === MAX_PRESSES) throw new Error(`The keyboard does not reach ${control}.`)
      await this.sluice.page.keyboard.press(key)
    }
  }

  async use(control) {
    await this.reach(control)
    const isBox = await control.evaluate(({ type }) => type === 'checkbox' || type === 'radio')
    await this.sluice.page.keyboard.press(isBox ? 'Space' : 'Enter')
  }

  async look() {}
}

/** A test of a whole task in a small window: once by mouse, and once by keyboard alone. */
export function journey(title, steps) {
  for (const [way, Analyst] of Object.entries({ mouse: ByMouse, keyboard: ByKeyboard }))
    test(`${title}, by ${way}`, async ({ sluice }) => {
      test.slow()
      const page = await sluice.start()
      page.setDefaultTimeout(20_000)
      await makeSmall(sluice)
      await steps({ sluice, page, analyst: new Analyst(sluice), way })
    })
}
