import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  selectedCompletion,
  setSelectedCompletion,
} from '@codemirror/autocomplete'
import { history, historyKeymap } from '@codemirror/commands'
import type { Extension } from '@codemirror/state'
import { type Command, EditorView, keymap } from '@codemirror/view'
import { completionSource, type Known } from './completion.ts'

const acceptFirst: Command = (view) => {
  if (!selectedCompletion(view.state)) view.dispatch({ effects: setSelectedCompletion(0) })
  return acceptCompletion(view)
}

/** Left to type over coloured text, Chromium copies its colour into a style attribute, which the page's policy forbids. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  // The editor may not have heard yet of a selection that was only just made.
  document.dispatchEvent(new Event('selectionchange'))
  const { state } = view
  const { from, to } = state.selection.main
  if (inputType !== 'insertText' || data === null || from === to) return false
  const insert = () =>
    state.update(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true })
  if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert)))
    view.dispatch(insert())
  return true
}

/** What an editor needs unless it is only read. */
export const editing = (known: () => Known): Extension => [
  history(),
  closeBrackets(),
  // Nothing is chosen at first, so that Enter after an alias starts a line, and does not make it a column.
  autocompletion({
    override: [completionSource(known)],
    icons: false,
    selectOnOpen: false,
    interactionDelay: 0,
  }),
  EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
  keymap.of([{ key: 'Tab', run: acceptFirst }, ...closeBracketsKeymap, ...historyKeymap]),
]
