import { app, session, shell } from 'electron'
import { EARLIER_ORIGIN_URL } from './earlier-storage.ts'
import { PAGE_ROOT, PAGE_URL, servePageFrom } from './page-scheme.ts'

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

/** Any other scheme could start a program or open a local file, and a user's name can pose as the host. */
function openInBrowser(address: string): void {
  const url = URL.parse(address)
  if (url?.protocol === 'https:' && !url.username && !url.password)
    shell.openExternal(url.href).catch(console.error)
}

const refuse = (event: { preventDefault(): void }): void => event.preventDefault()

/** Lets pages load only the files in `folder`, go nowhere else, write the clipboard, and hand links to the browser. */
export function confinePagesTo(folder: string): void {
  const { defaultSession } = session
  servePageFrom(folder)
  defaultSession.webRequest.onBeforeRequest(({ url }, respond) =>
    respond({ cancel: !url.startsWith(PAGE_ROOT) && url !== EARLIER_ORIGIN_URL }),
  )
  defaultSession.on('will-download', refuse)
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write'
  defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission))
  defaultSession.setPermissionRequestHandler((_page, permission, respond) => respond(isAllowed(permission)))
  app.on('web-contents-created', (_event, page) => {
    // Neither the page's policy nor the filter of requests sees WebRTC's packets.
    page.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
    page.on('will-frame-navigate', refuse)
    page.on('will-attach-webview', refuse)
    // Electron does not ask before a page goes blank.
    page.on('did-navigate', (_event, url) => {
      if (url.startsWith('about:')) page.loadURL(PAGE_URL).catch(console.error)
    })
    page.setWindowOpenHandler(({ url }) => {
      openInBrowser(url)
      return { action: 'deny' }
    })
  })
}
