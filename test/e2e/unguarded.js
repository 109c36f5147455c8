// A window with every guard off, to show that the checks of Sluice's own window can fail.
import { app, BrowserWindow } from 'electron'

const webPreferences = { nodeIntegration: true, contextIsolation: false, sandbox: false, webviewTag: true }
void app.whenReady().then(() => new BrowserWindow({ webPreferences }).loadFile(process.env.PAGE))
