#!/usr/bin/env node
// Importing a built-in module loads all its lazy parts, which slows every start.
const builtin = process.getBuiltinModule ?? (await import('node:module')).createRequire(import.meta.url)
const { existsSync } = builtin('node:fs')
const cli = new URL('../out/main/cli.js', import.meta.url)

function refuse(message) {
  console.error(message)
  process.exit(1)
}

function rerunOnProjectNode() {
  const { createRequire } = builtin('node:module')
  let node
  try {
    node = createRequire(import.meta.url).resolve(
      `node/bin/node${process.platform === 'win32' ? '.exe' : ''}`,
    )
  } catch {
    refuse(
      `Sluice needs Node 24 or later, and this is ${process.version}. Run "npm rebuild node" where Sluice is installed, with install scripts allowed, to get its own.`,
    )
  }
  const child = builtin('node:child_process').spawn(node, process.argv.slice(1), { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (status, signal) => {
    if (!signal) process.exit(status)
    process.removeAllListeners(signal)
    process.kill(process.pid, signal)
  })
}

if (!existsSync(cli)) refuse('Sluice is not built yet. Run "npm run build" first.')

// Takes effect because nothing has used the thread pool yet.
process.env.UV_THREADPOOL_SIZE ??= '16'

if (parseInt(process.versions.node) < 24) {
  rerunOnProjectNode()
} else {
  // Worker threads find the cache by the variable.
  const { directory } = builtin('node:module').enableCompileCache()
  if (directory) process.env.NODE_COMPILE_CACHE ??= directory
  await import(cli)
}
