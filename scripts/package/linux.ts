// electron-builder would download fpm and 7-Zip to make these. tar and dpkg-deb need no network.
import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import manifest from '../../package.json' with { type: 'json' }
import { LINUX_WINDOW } from '../../src/contract/product.ts'
import { MIME_TYPES, mimeDefinitions } from './file-types.ts'
import {
  DEB,
  DEBIAN_ARCH,
  DEBIAN_NAME,
  DEBIAN_VERSION,
  DIST,
  NOTICES,
  PORTABLE,
  PORTABLE_NAME,
  ROOT,
} from './names.ts'

const HOME = 'usr/lib/sluice'
const MAINTAINER = process.env.SLUICE_MAINTAINER || `${manifest.author} <maintainer@sluice.invalid>`

/** All that Electron, Node and DuckDB link to. Where a package was renamed, its successor provides the old name. */
const DEPENDS = `libc6 (>= 2.34), libgcc-s1, libstdc++6 (>= 11), libasound2t64 | libasound2, libatk-bridge2.0-0, libatk1.0-0,
  libatspi2.0-0, libcairo2, libcups2, libdbus-1-3, libexpat1, libgbm1, libglib2.0-0, libgtk-3-0, libnspr4, libnss3,
  libpango-1.0-0, libudev1, libx11-6, libxcb1, libxcomposite1, libxdamage1, libxext6, libxfixes3, libxkbcommon0, libxrandr2`

const control = (kilobytes: number): string => `Package: ${DEBIAN_NAME}
Version: ${DEBIAN_VERSION}
Architecture: ${DEBIAN_ARCH}
Maintainer: ${MAINTAINER}
Installed-Size: ${kilobytes}
Depends: ${DEPENDS.replace(/\s+/g, ' ')}
Recommends: libnotify4, libsecret-1-0, xdg-utils
Conflicts: sluice
Section: database
Priority: optional
Description: offline desktop workbench for big data dumps and feeds
 Sluice opens CSV, JSON, XML, Excel, Parquet, Avro, ORC, SequenceFile and Arrow
 files, packed or not, as typed tables to browse, profile, check, clean, query,
 chart and convert. The sluice command does the same without the window.
`

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=${manifest.productName}
GenericName=Data workbench
Comment=${manifest.description}
Exec=/${HOME}/${LINUX_WINDOW} %F
Icon=sluice
Terminal=false
StartupWMClass=sluice
Categories=Development;Database;
Keywords=data;table;csv;parquet;avro;orc;sql;profile;convert;
MimeType=${MIME_TYPES.join(';')};
`

const source = (path: string): string => readFileSync(join(ROOT, path), 'utf8')
const run = (program: string, args: string[], cwd?: string): string =>
  execFileSync(program, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  })

/** Commander's help, so that the page cannot fall behind the commands. */
function manualPage(app: string): string {
  const help = run(join(app, 'sluice'), ['--help']).replaceAll('\\', '\\e').replaceAll('-', '\\-')
  return `.TH SLUICE 1
.SH NAME
sluice \\- inspect, profile and convert big data dumps
.SH DESCRIPTION
.nf
${help}.fi
.SH "SEE ALSO"
The manual is in /${HOME}/resources/app/docs, and in the window under Help.
`
}

const changelog = (): string => `${DEBIAN_NAME} (${DEBIAN_VERSION}) stable; urgency=medium

  * Release ${manifest.version}.

 -- ${MAINTAINER}  ${new Date().toUTCString().replace('GMT', '+0000')}
`

/** Whatever the builder's umask, everyone may read the files and only their owner may write them. */
const setModes = (folder: string): string => run('chmod', ['-R', 'u=rwX,go=rX', folder])

export function buildPortable(app: string, quick: boolean): void {
  setModes(app)
  const rename = `--transform=s,^${basename(app)},${PORTABLE_NAME},S`
  const options = ['--owner=0', '--group=0', '--sort=name', `--use-compress-program=gzip -${quick ? 1 : 9}`]
  run('tar', ['--create', '--file', PORTABLE, rename, ...options, basename(app)], dirname(app))
}

/** It needs no scripts of its own: dpkg's triggers bring the lists of programs, types and icons up to date. */
export function buildDeb(app: string, quick: boolean): void {
  const root = mkdtempSync(join(DIST, 'deb-'))
  const place = (path: string): string => (
    mkdirSync(dirname(join(root, path)), { recursive: true }),
    join(root, path)
  )
  const packed = (text: string): Buffer => gzipSync(text, { level: 9 })
  try {
    run('cp', ['-a', app, place(HOME)])
    symlinkSync('../lib/sluice/sluice', place('usr/bin/sluice'))
    const others = `It includes other software, whose licences are in\n/${HOME}/${NOTICES} and\n/${HOME}/LICENSES.chromium.html.\n`
    const shared = {
      [`applications/${manifest.desktopName}`]: DESKTOP_ENTRY,
      'mime/packages/sluice.xml': mimeDefinitions(),
      'icons/hicolor/scalable/apps/sluice.svg': source('resources/icon.svg'),
      'icons/hicolor/512x512/apps/sluice.png': readFileSync(join(ROOT, 'resources/icon.png')),
      'man/man1/sluice.1.gz': packed(manualPage(app)),
      [`doc/${DEBIAN_NAME}/copyright`]: `${source('LICENSE')}\n${others}`,
      [`doc/${DEBIAN_NAME}/changelog.gz`]: packed(changelog()),
      [`lintian/overrides/${DEBIAN_NAME}`]: source('resources/package/lintian-overrides'),
    }
    for (const [path, content] of Object.entries(shared)) writeFileSync(place(`usr/share/${path}`), content)
    writeFileSync(place('DEBIAN/control'), control(parseInt(run('du', ['-sk', '--apparent-size', root]))))
    writeFileSync(
      place('DEBIAN/md5sums'),
      run('find', ['usr', '-type', 'f', '-exec', 'md5sum', '{}', '+'], root),
    )
    setModes(root)
    // Chromium's sandbox falls back on this where users may not make namespaces, as on Ubuntu 24.04.
    chmodSync(join(root, HOME, 'chrome-sandbox'), 0o4755)
    run('dpkg-deb', ['--root-owner-group', ...(quick ? ['-Zgzip', '-z1'] : ['-Zxz']), '--build', root, DEB])
  } finally {
    rmSync(root, { recursive: true, force: true })
  }
}
