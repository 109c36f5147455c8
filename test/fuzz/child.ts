// Tries inputs one after the other, and prints a line for each. Past a cap, it prints why and dies.
import { rmSync, writeSync } from 'node:fs'
import { isMainThread, Worker, workerData } from 'node:worker_threads'

const MAX_ALLOCATION = 128 << 20
const MAX_RESIDENT = 1 << 30
/** Catches a wait that takes no processor time. */
const MAX_IDLE_MS = 100_000

const print = (report) => writeSync(1, `${JSON.stringify(report)}\n`)

function die(fault) {
  print({ fault, isFatal: true })
  process.kill(process.pid, 'SIGKILL')
}

/** Runs on a thread of its own, since the main one may never come back. Processor time does not depend on the load. */
function watch({ progress, cpuSeconds }) {
  let [number, usage, since] = [-1, undefined, 0]
  setInterval(() => {
    if (progress[0] !== number) [number, usage, since] = [progress[0], process.cpuUsage(), Date.now()]
    const { user, system } = process.cpuUsage(usage)
    if (user + system > cpuSeconds * 1e6 || Date.now() - since > MAX_IDLE_MS) die('it hangs')
    if (process.memoryUsage.rss() > MAX_RESIDENT) die('it fills the memory')
  }, 50)
}

/** Memory that is never touched does not show in the process's size, so each request is looked at. */
function capAllocations(onExcess) {
  const check = (length, width = 1) => {
    if (typeof length !== 'number' || !(length * width > MAX_ALLOCATION)) return
    onExcess(`it asks for ${length * width} bytes ${new Error().stack.split('\n').slice(3, 7).join('')}`)
    throw new RangeError('Array buffer allocation failed')
  }
  for (const name of Object.getOwnPropertyNames(globalThis).filter((name) =>
    /(\d\d?Array|ArrayBuffer)$/.test(name),
  )) {
    globalThis[name] = new Proxy(globalThis[name], {
      construct: (Kind, args, target) => (
        check(args[0], Kind.BYTES_PER_ELEMENT),
        Reflect.construct(Kind, args, target === globalThis[name] ? Kind : target)
      ),
    })
  }
  for (const name of ['alloc', 'allocUnsafe', 'allocUnsafeSlow']) {
    const allocate = Buffer[name]
    Buffer[name] = (length, ...rest) => (check(length), allocate(length, ...rest))
  }
}

async function tryAll(order) {
  const { inputOf, tryInput } = await import(order.trial)
  // This one is there by design.
  await import('../../src/engine/columns/arena.ts')
  const progress = new Int32Array(new SharedArrayBuffer(4))
  new Worker(import.meta.filename, { workerData: { ...order, progress } }).unref()
  let excess
  capAllocations((fault) => (excess ??= fault))
  for (let number = order.from; number < order.count; number++) {
    // Or an input would be blamed for the garbage of those before it.
    if (process.memoryUsage.rss() > MAX_RESIDENT / 2) globalThis.gc()
    progress[0] = number
    excess = undefined
    const input = inputOf(order, number)
    const usage = process.cpuUsage()
    const report = await tryInput(input).catch((error) => ({
      fault: error.code === 'ERR_ASSERTION' ? error.message : error.stack,
    }))
    const { user, system } = process.cpuUsage(usage)
    print({ ...(excess ? { fault: excess } : report), cpuSeconds: (user + system) / 1e6 })
    if (report.outcome && !excess) rmSync(input.folder, { recursive: true })
  }
}

if (isMainThread) await tryAll(JSON.parse(process.argv[2]))
else watch(workerData)
