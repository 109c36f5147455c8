/** Windows shows notifications only when the app and its installer agree on this. */
export const APP_ID = 'app.sluice.workbench'

/** The window's program in a Linux package, where `sluice` is the command line. */
export const LINUX_WINDOW = 'sluice-window'
