import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { COMPARISON, FEEDS, HELP, type Section, SQL, type Tab, useTabs } from '../datasets/tabs.ts'

/** A page by its file's name, and a heading on it as a link spells that. */
export interface Place {
  page: string
  heading?: string
}

const START: Place = { page: 'window' }
const ABOUT_SCREENS: Record<string, Place | undefined> = {
  [COMPARISON]: { page: 'reports' },
  [FEEDS]: { page: 'feeds' },
  [SQL]: { page: 'sql' },
}
const ABOUT_SECTIONS: Record<Section, Place> = {
  data: { page: 'window', heading: 'data' },
  profile: { page: 'window', heading: 'profile' },
  schema: { page: 'window', heading: 'schema' },
  report: { page: 'window', heading: 'report' },
  charts: { page: 'charts' },
  model: { page: 'regression' },
  checks: { page: 'checks' },
  inspect: { page: 'inspecting' },
}

function placeAbout({ id, page, section }: Tab): Place {
  if (page) return { page: 'window', heading: 'catalog' }
  return ABOUT_SCREENS[id] ?? (section ? ABOUT_SECTIONS[section] : START)
}

export const useHelp = defineStore('help', () => {
  const tabs = useTabs()
  const place = useLocalStorage('help-place', START)
  const earlier = shallowRef<Place[]>([])

  function show(next: Place): void {
    if (tabs.activeId === HELP) earlier.value = [...earlier.value, place.value]
    place.value = next
    tabs.show(HELP, { path: '' })
  }

  function back(): void {
    place.value = earlier.value.at(-1)!
    earlier.value = earlier.value.slice(0, -1)
  }

  function showForScreen(): void {
    if (tabs.activeId !== HELP) show(tabs.active ? placeAbout(tabs.active) : START)
  }

  return { place, earlier, show, back, showForScreen }
})
