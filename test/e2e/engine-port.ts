/**
 * The engine's API, called over the page's own port. The window hears of each job as if it had started it, so a test
 * can set up any work without the clicks.
 */
export async function engineOf(page) {
  await page.evaluate(() => {
    const { postMessage } = MessagePort.prototype
    MessagePort.prototype.postMessage = function (message, ...rest) {
      if (message?.t === 'q') globalThis.enginePort = this
      return postMessage.call(this, message, ...rest)
    }
    globalThis.desktop.on('engineStopped', () => {
      globalThis.enginePort = undefined
      dispatchEvent(new Event('engine-lost'))
    })
  })
  const call = ([method, args]) =>
    new Promise((resolve, reject) => {
      const [port, id] = [globalThis.enginePort, crypto.randomUUID()]
      addEventListener('engine-lost', () => reject(new Error('The engine stopped.')), { once: true })
      port.addEventListener('message', ({ data }) => {
        if (data.i === id) return data.e ? reject(new Error(data.e.message)) : resolve(data.r)
      })
      port.postMessage({ t: 'q', i: id, m: method, a: args })
    })
  // Regaining the focus has the window ask for its datasets, which shows its port.
  const connected = () =>
    page.waitForFunction(() => globalThis.enginePort || !dispatchEvent(new Event('focus')), null, {
      polling: 100,
    })
  await connected()
  const api = new Proxy(
    {},
    {
      get:
        (_, method) =>
        (...args) =>
          page.evaluate(call, [method, args]),
    },
  )
  return { api, connected }
}
