import { join } from 'node:path'

export const ICON: string = join(import.meta.dirname, '../../resources/icon.png')
