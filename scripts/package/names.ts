import { join, resolve } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }

export const ROOT: string = resolve(import.meta.dirname, '../..')
export const DIST: string = join(ROOT, 'dist')

/** Debian has a `sluice` of its own, a pipe with a rate limit, which apt would take for a newer release. */
export const DEBIAN_NAME = 'sluice-workbench'
export const DEBIAN_ARCH: string = process.arch === 'x64' ? 'amd64' : process.arch
/** A tilde sorts a pre-release before its release. */
export const DEBIAN_VERSION: string = manifest.version.replace('-', '~')
export const DEB: string = join(DIST, `${DEBIAN_NAME}_${manifest.version}_${DEBIAN_ARCH}.deb`)

export const PORTABLE_NAME = `sluice-${manifest.version}-linux-${process.arch}`
export const PORTABLE: string = join(DIST, `${PORTABLE_NAME}.tar.gz`)

export const NOTICES = 'THIRD-PARTY-NOTICES.txt'
