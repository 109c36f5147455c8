import { sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { app, session, shell } from 'electron'

/** Must run before the app is ready. */
export function disableBackgroundNetworking(): void {
  for (const name of ['disable-background-networking', 'disable-component-update', 'no-proxy-server']) {
    app.commandLine.appendSwitch(name)
  }
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND')
  app.on('session-created', (created) => {
    created.setSpellCheckerEnabled(false)
    // Otherwise Chromium fetches a dictionary for the system's language.
    created.setSpellCheckerLanguages([])
  })
}

/** Any other scheme could start a program or open a local file. */
function openInBrowser(address: string): void {
  const url = URL.parse(address)
  if (url?.protocol === 'https:') shell.openExternal(url.href).catch(console.error)
}

/** Lets pages load only the files in `folder`, go nowhere else, write the clipboard, and hand links to the browser. */
export function confinePagesTo(folder: string): void {
  const { defaultSession } = session
  defaultSession.webRequest.onBeforeRequest(({ url }, respond) => {
    respond({ cancel: !(url.startsWith('file:///') && fileURLToPath(url).startsWith(folder + sep)) })
  })
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write'
  defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission))
  defaultSession.setPermissionRequestHandler((_page, permission, respond) => respond(isAllowed(permission)))
  app.on('web-contents-created', (_event, page) => {
    page.on('will-navigate', (event) => event.preventDefault())
    page.setWindowOpenHandler(({ url }) => {
      openInBrowser(url)
      return { action: 'deny' }
    })
  })
}
