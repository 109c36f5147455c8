import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, type ComputedRef, reactive } from 'vue'
import {
  applicableSettings,
  OUTPUT_FORMATS,
  type OutputCodec,
  type OutputFormat,
  type OutputSettings,
} from '../../contract/recipe.ts'

const DEFAULT_CODECS = Object.fromEntries(
  Object.entries(OUTPUT_FORMATS).map(([format, { codecs }]) => [format, codecs[0]]),
) as Record<OutputFormat, OutputCodec>

/** The choices that the dialogs for converting remember. */
export const useConversion = defineStore('conversion', () => ({
  format: useLocalStorage<OutputFormat>('convert-format', 'parquet'),
  // Parquet is nearly always compressed and text seldom, so each keeps its own choice.
  codecs: useLocalStorage('convert-codecs', { ...DEFAULT_CODECS }, { mergeDefaults: true }),
  forSpreadsheets: useLocalStorage('convert-for-spreadsheets', false),
  writesNa: useLocalStorage('convert-writes-na', false),
}))

/** The choices that suit one table, and so are not remembered. */
export type Tuning = Omit<OutputSettings, 'format' | 'codec' | 'forSpreadsheets' | 'missingAs'>

/** `settings` has only what applies to the chosen format. */
export function useOutputSettings(): { tuning: Tuning; settings: ComputedRef<OutputSettings> } {
  const conversion = useConversion()
  const tuning = reactive<Tuning>({})
  const settings = computed(() => {
    const { format, codecs, forSpreadsheets, writesNa } = conversion
    const missingAs = writesNa ? 'NA' : undefined
    return applicableSettings({ ...tuning, format, codec: codecs[format], forSpreadsheets, missingAs })
  })
  return { tuning, settings }
}
