import { defineStore } from 'pinia'
import { type Component, shallowRef } from 'vue'

export interface MenuItem {
  label: string
  icon: Component
  shortcut?: string
  run(): void
}

export interface Point {
  x: number
  y: number
}

/** The one menu that pops up inside the page. Lines separate its groups. */
export const usePopupMenu = defineStore('popup-menu', () => {
  const current = shallowRef<{ at: Point; groups: MenuItem[][]; opener: Element | null } | null>(null)

  function show({ x, y }: Point, ...groups: MenuItem[][]): void {
    current.value = { at: { x, y }, groups, opener: document.activeElement }
  }

  /** Shows the menu under the button that was pressed. */
  function dropDown({ currentTarget }: Event, ...groups: MenuItem[][]): void {
    const { left, bottom } = (currentTarget as Element).getBoundingClientRect()
    show({ x: left, y: bottom }, ...groups)
  }

  return { current, show, dropDown }
})
