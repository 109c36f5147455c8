import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { ref } from 'vue'

export const useLayout = defineStore('layout', () => ({
  sidebarOpen: useLocalStorage('sidebar-open', true),
  sidebarWidth: useLocalStorage('sidebar-width', 232),
  viewerOpen: useLocalStorage('viewer-open', false),
  viewerWidth: useLocalStorage('viewer-width', 340),
  formatted: useLocalStorage('formatted', true),
  dialog: ref<'convert' | 'notices' | 'set-aside' | 'workspace' | 'shortcuts' | null>(null),
}))
