import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { ref, shallowRef } from 'vue'
import type { Column } from '../../contract/columns.ts'

export const useLayout = defineStore('layout', () => ({
  sidebarOpen: useLocalStorage('sidebar-open', true),
  sidebarWidth: useLocalStorage('sidebar-width', 232),
  viewerOpen: useLocalStorage('viewer-open', false),
  viewerWidth: useLocalStorage('viewer-width', 340),
  stepsOpen: useLocalStorage('steps-open', false),
  stepsWidth: useLocalStorage('steps-width', 340),
  /** Set while the list of steps to add is open, with the column that they are to suit. */
  stepPicker: shallowRef<{ column?: Column } | null>(null),
  formatted: useLocalStorage('formatted', true),
  paletteOpen: ref(false),
  dialog: ref<'convert' | 'export-dashboard' | 'notices' | 'set-aside' | 'workspace' | 'shortcuts' | null>(
    null,
  ),
}))
