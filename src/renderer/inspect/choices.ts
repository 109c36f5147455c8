import { computed, type WritableComputedRef } from 'vue'
import type { Dialect, SchemaSource } from '../../contract/inspect.ts'
import { useView } from '../view/use-view.ts'

export const PARTS = {
  anatomy: 'Anatomy',
  skipping: 'Skipping',
  text: 'Copy schema',
  compare: 'Compare',
} as const

/** What a tab remembers of its Inspect section. */
export interface InspectChoices {
  part: keyof typeof PARTS
  dialect: Dialect
  narrow: boolean
  name: string
  other: SchemaSource | null
  otherIsNewer: boolean
  requireFilled: boolean
}

const DEFAULTS: InspectChoices = {
  part: 'anatomy',
  dialect: 'postgresql',
  narrow: true,
  name: '',
  other: null,
  otherIsNewer: false,
  requireFilled: false,
}

export function useChoice<Key extends keyof InspectChoices>(
  key: Key,
): WritableComputedRef<InspectChoices[Key]> {
  const { tab, update } = useView()
  return computed({
    get: () => ({ ...DEFAULTS, ...tab.value.inspect })[key],
    set: (value) => update({ inspect: { ...tab.value.inspect, [key]: value } }),
  })
}
