import { app, type BrowserWindow, dialog, Notification } from 'electron'
import { counted } from '../contract/count-words.ts'
import type { Activity } from '../contract/desktop.ts'

const LISTED_TITLES = 5
const NO_PROGRESS = -1

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.focus()
}

async function agreesToStop(window: BrowserWindow, { titles, unsaved }: Activity): Promise<boolean> {
  const rest = titles.length - LISTED_TITLES
  const listed = [...titles.slice(0, LISTED_TITLES), ...(rest > 0 ? [`and ${rest} more`] : [])]
  const isBusy = titles.length > 0
  const details = [
    isBusy && `${listed.join('\n')}\n\nYour files stay as they are, and nothing half written is left behind.`,
    unsaved.length > 0 && `Your changes to ${new Intl.ListFormat('en-GB').format(unsaved)} are not saved.`,
  ]
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    title: 'Sluice',
    message: isBusy ? `Quit and stop ${counted(titles.length, 'job')}?` : 'Quit without saving?',
    detail: details.filter(Boolean).join('\n\n'),
    buttons: ['Keep Working', isBusy ? 'Stop and Quit' : 'Discard and Quit'],
    defaultId: 0,
    cancelId: 0,
    noLink: true,
  })
  return response === 1
}

/** Shows the jobs' progress in the taskbar, and asks before the user's quitting stops them or loses edits. Gives the way to tell it of them. */
export function followActivity(window: BrowserWindow): (activity: Activity) => void {
  let now: Activity = { titles: [], unsaved: [], fraction: null }
  let isAsking = false
  let mayClose = false

  // Only on macOS does a user quit the app rather than close its window. Elsewhere it is a signal, which nobody is there to confirm.
  app.on('before-quit', () => (mayClose ||= process.platform !== 'darwin'))
  window.on('close', async (event) => {
    if (mayClose || now.titles.length + now.unsaved.length === 0) return
    event.preventDefault()
    if (isAsking) return
    isAsking = true
    mayClose = await agreesToStop(window, now)
    isAsking = false
    if (mayClose) window.close()
  })

  return (activity) => {
    now = activity
    window.setProgressBar(activity.fraction ?? NO_PROGRESS)
  }
}

export function notifyIfAway(window: BrowserWindow, title: string, body: string): boolean {
  if (window.isFocused()) return false
  new Notification({ title, body }).on('click', () => bringForward(window)).show()
  window.flashFrame(true)
  window.once('focus', () => window.flashFrame(false))
  return true
}
