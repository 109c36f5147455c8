import { ipcMain, type WebContents } from 'electron'
import { CHANNELS, type DesktopCalls } from '../contract/desktop.ts'
import { PAGE_URL } from './page-scheme.ts'

/** Answers only the top frame of `page`, and only while that shows Sluice. */
export function answerCalls(page: WebContents, calls: DesktopCalls): void {
  ipcMain.handle(CHANNELS.call, ({ senderFrame }, name: keyof DesktopCalls, ...args) => {
    if (senderFrame !== page.mainFrame || senderFrame.url.split('#')[0] !== PAGE_URL)
      throw new Error('Only Sluice’s own page may ask.')
    if (!Object.hasOwn(calls, name)) throw new Error('There is no such call.')
    return Reflect.apply(calls[name], calls, args)
  })
}
