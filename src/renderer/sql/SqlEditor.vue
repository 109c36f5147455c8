<script setup lang="ts">
import { closeCompletion } from '@codemirror/autocomplete'
import { defaultKeymap } from '@codemirror/commands'
import { bracketMatching } from '@codemirror/language'
import { setDiagnostics } from '@codemirror/lint'
import { Compartment, EditorState } from '@codemirror/state'
import { EditorView, keymap, lineNumbers, placeholder as showPlaceholder } from '@codemirror/view'
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue'
import type { Failure } from '../../contract/errors.ts'
import type { Known, KnownTable } from './completion.ts'
import { DUCKDB } from './dialect.ts'
import { editing } from './editing.ts'
import { editorTheme } from './editor-theme.ts'

const text = defineModel<string>({ required: true })
const props = defineProps<{
  /** Its accessible name. */
  label?: string
  placeholder?: string
  columns?: string[]
  tables?: KnownTable[]
  spell?: Known['spell']
  /** Marked at its `position`. */
  failure?: Failure | null
  /** Looks like a field, and grows with its text. Otherwise it fills its parent. */
  compact?: boolean
  readonly?: boolean
}>()
const emit = defineEmits<{
  /** By Mod+Enter. */
  run: []
  select: [range: { from: number; to: number }]
}>()

const host = useTemplateRef('host')
const example = new Compartment()
let view: EditorView

function markFailure(): void {
  const { position, message = '' } = props.failure ?? {}
  const { state } = view
  const from = Math.min(position ?? 0, state.doc.length)
  const to = from + /^("[^"\n]*"|'[^'\n]*'|[\p{L}\p{N}_]+|\S|)/u.exec(state.sliceDoc(from))![0].length
  view.dispatch(
    setDiagnostics(state, position === undefined ? [] : [{ from, to, message, severity: 'error' }]),
  )
}

onMounted(() => {
  view = new EditorView({
    // Only in a shadow root does CodeMirror do without a style element, which the page's policy forbids.
    parent: host.value!.attachShadow({ mode: 'open', delegatesFocus: true }),
    doc: text.value,
    extensions: [
      DUCKDB.language,
      editorTheme,
      bracketMatching(),
      EditorView.lineWrapping,
      props.compact ? [] : lineNumbers(),
      props.readonly ? EditorState.readOnly.of(true) : editing(() => props),
      example.of(showPlaceholder(props.placeholder ?? '')),
      EditorView.contentAttributes.of({ 'aria-label': props.label ?? 'SQL' }),
      keymap.of([
        { key: 'Mod-Enter', run: () => (closeCompletion(view), emit('run'), true) },
        ...defaultKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (docChanged) text.value = state.doc.toString()
        const { from, to } = state.selection.main
        if (docChanged || selectionSet) emit('select', { from, to })
      }),
    ],
  })
  markFailure()
})
onBeforeUnmount(() => view.destroy())

watch(text, (insert) => {
  if (insert !== view.state.doc.toString())
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } })
})
watch(() => props.failure, markFailure)
watch(
  () => props.placeholder,
  (shown = '') => view.dispatch({ effects: example.reconfigure(showPlaceholder(shown)) }),
)

defineExpose({
  /** Puts the cursor at `position`, if one is given. */
  focus(position?: number): void {
    if (position !== undefined)
      view.dispatch({
        selection: { anchor: Math.min(position, view.state.doc.length) },
        scrollIntoView: true,
      })
    view.focus()
  },
  /** In place of the selection. */
  insert(inserted: string): void {
    view.dispatch(view.state.replaceSelection(inserted), { scrollIntoView: true })
    view.focus()
  },
})
</script>

<template>
  <div ref="host" class="sql-editor" :class="{ compact }" data-keeps-focus />
</template>

<style scoped>
.sql-editor {
  --editor-padding: 10px;
  min-width: 0;
  min-height: 0;
  font: var(--body) / 1.6 var(--mono);
}

.compact {
  --editor-padding: 4px;
  max-height: 200px;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius);
  background: var(--raised);
  font-size: var(--small);

  &:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
}
</style>
