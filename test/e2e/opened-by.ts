import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chromium, expect } from '@playwright/test'

/**
 * Starts the window as a user would, with a command that ends in `open` and its paths. `look` gets the page,
 * the browser, and what the command has printed so far.
 */
export async function openedBy([program, ...words], options, look) {
  const command = spawn(program, [...words, '--remote-debugging-port=0'], options)
  const ended = once(command, 'close')
  let printed = ''
  const listening = new Promise((resolve, reject) => {
    command.stderr.on('data', (text) => {
      const address = /DevTools listening on (\S+)\s/.exec((printed += text))
      if (address) resolve(address[1])
    })
    ended.then(() => reject(new Error(`The window did not open: ${printed}`)), reject)
  })
  try {
    const browser = await chromium.connectOverCDP(await listening)
    const pages = () => browser.contexts()[0].pages()
    await expect.poll(() => pages().length).toBe(1)
    await look(pages()[0], browser, printed)
  } finally {
    command.kill()
    await ended
  }
}
