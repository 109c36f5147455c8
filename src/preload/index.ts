import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CHANNELS, type DesktopBridge } from '../contract/desktop.ts'

const bridge: DesktopBridge = {
  call: (name, ...args) => ipcRenderer.invoke(CHANNELS.call, name, ...args) as never,
  on(name, listener) {
    ipcRenderer.on(CHANNELS.event, (_event, sent: string, payload: unknown) => {
      if (sent === name) listener(payload as never)
    })
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
}
contextBridge.exposeInMainWorld('desktop', bridge)

// A port cannot cross the context bridge.
ipcRenderer.on(CHANNELS.enginePort, ({ ports }) => window.postMessage(CHANNELS.enginePort, '*', ports))
