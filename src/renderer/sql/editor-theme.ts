import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import type { Extension } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { tags } from '@lezer/highlight'

/** The charts' colours, moved towards the text's until they read as small type. */
const ink = (series: number): string => `color-mix(in srgb, var(--series-${series}) 78%, var(--text))`

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: ink(6) },
  { tag: tags.typeName, color: ink(3) },
  { tag: tags.string, color: ink(5) },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warning)' },
  { tag: tags.special(tags.string), color: 'var(--text)' },
  { tag: tags.comment, color: 'var(--faint)', fontStyle: 'italic' },
  { tag: [tags.operator, tags.punctuation], color: 'var(--muted)' },
])

const LOOK = EditorView.theme({
  '&': { height: '100%', maxHeight: 'inherit', color: 'var(--text)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': {
    font: 'inherit',
    scrollbarWidth: 'thin',
    scrollbarColor: 'var(--line-strong) transparent',
  },
  '.cm-content': { padding: 'var(--editor-padding) 0', caretColor: 'var(--text)', userSelect: 'text' },
  '.cm-line': { padding: '0 8px' },
  '.cm-placeholder': { color: 'var(--faint)' },
  '.cm-gutters': { border: 'none', backgroundColor: 'var(--surface)', color: 'var(--faint)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '32px', padding: '0 6px 0 12px' },
  '&.cm-focused .cm-matchingBracket': { backgroundColor: 'var(--pressed)' },
  '&.cm-focused .cm-nonmatchingBracket': { backgroundColor: 'var(--danger-soft)' },
  '.cm-lintRange-error': {
    backgroundImage: 'none',
    backgroundColor: 'var(--danger-soft)',
    textDecoration: 'underline wavy var(--danger)',
    textDecorationSkipInk: 'none',
  },
  '.cm-lintPoint:after': { borderBottomColor: 'var(--danger)' },
  '.cm-diagnostic-error': { maxWidth: '420px', padding: '6px 10px', border: 'none' },
  '.cm-tooltip': {
    border: 'none',
    borderRadius: 'var(--radius)',
    backgroundColor: 'var(--raised)',
    boxShadow: 'var(--shadow)',
    font: 'var(--body) / 1.4 var(--sans)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': {
    maxWidth: '420px',
    maxHeight: '224px',
    padding: '4px',
    font: 'var(--small) / 1.4 var(--mono)',
    scrollbarWidth: 'thin',
    '& > li': { display: 'flex', gap: '16px', padding: '4px 8px', borderRadius: '4px' },
    '& > li[aria-selected]': { backgroundColor: 'var(--accent-soft)', color: 'var(--text)' },
  },
  '.cm-completionMatchedText': { color: 'var(--accent)', fontWeight: '600', textDecoration: 'none' },
  '.cm-completionDetail': {
    marginLeft: 'auto',
    overflow: 'hidden',
    color: 'var(--muted)',
    fontFamily: 'var(--sans)',
    fontStyle: 'normal',
    textOverflow: 'ellipsis',
  },
  '.cm-tooltip.cm-completionInfo': { maxWidth: '300px', margin: '0 6px', padding: '8px 10px' },
})

export const editorTheme: Extension = [LOOK, syntaxHighlighting(COLOURS)]
