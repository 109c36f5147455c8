import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  existsSync,
  globSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { CACHE, micromamba } from '../../scripts/conda.ts'
import type { Cluster } from '../../src/contract/cluster.ts'
import { freePort, type Place, place } from './serve.ts'

/** Holds the `folder` of a cluster that is running, which `sharedSpark` then gives instead of starting one. */
export const RUNNING_SPARK = 'SLUICE_TEST_SPARK'
/** The server garbles what is not ASCII, and over HTTP ends a password at a colon. */
export const PASSWORD = 'p@ss/w0rd #1'
const PREFIX = join(CACHE, 'spark-4.1.2')
const SPARK_HOME = join(PREFIX, 'lib/python3.11/site-packages/pyspark')
const JAVA_HOME = join(PREFIX, 'lib/jvm')
const START_TIMEOUT_MS = 400_000
const WORKERS = [0, 1]

/** Short jobs never earn back the optimising compiler, or code made for each stage. Neither changes a result. */
const THRIFTY_JAVA =
  '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -XX:ReservedCodeCacheSize=200m'
const THRIFTY_SPARK = {
  'spark.driver.extraJavaOptions': THRIFTY_JAVA,
  'spark.executor.extraJavaOptions': THRIFTY_JAVA,
  'spark.sql.codegen.wholeStage': 'false',
  'spark.sql.shuffle.partitions': '2',
  'spark.locality.wait': '0',
  'spark.shuffle.io.maxRetries': '0',
}

export interface SparkOptions {
  /** Leaves Java and Spark as they come, for measuring. */
  isUntuned?: boolean
  settings?: Record<string, string>
}

export interface ThriftOptions extends SparkOptions {
  overHttp?: boolean
  tls?: boolean
  /** Lets in only the user `test`, with `PASSWORD`. */
  needsPassword?: boolean
  forbidsTransform?: boolean
}

export interface TestThriftServer {
  cluster: Cluster
  /** Holds the logs, and the cluster's storage. */
  folder: string
  /** The driver's web interface. */
  ui: string
  stop(): Promise<void>
}

export interface TestSpark extends TestThriftServer {
  /** How many tasks each worker has finished so far. */
  tasksByWorker(): Promise<number[]>
  /** The latest first. */
  jobs(): Promise<{ jobId: number; description?: string; status: string; numActiveTasks: number }[]>
}

export interface OwnSpark extends TestSpark {
  /** With its executor and what that runs, as when a machine loses power. */
  killWorker(index: number): Promise<unknown>
  restartWorker(index: number): Promise<void>
}

export function installSpark(): void {
  const done = join(PREFIX, 'installed')
  if (existsSync(done)) return
  rmSync(PREFIX, { recursive: true, force: true })
  micromamba(['create', '--yes', '--prefix', PREFIX, 'pyspark=4.1.2', 'openjdk=17', 'python=3.11'])
  writeFileSync(done, '')
}

interface Daemon {
  /** Waits for a line of its log. */
  said(words: RegExp): Promise<void>
  kill(): Promise<unknown>
}

function environment(folder: string): NodeJS.ProcessEnv {
  return {
    ...{ PATH: '/usr/bin:/bin', HOME: folder, LC_ALL: 'C.UTF-8', JAVA_HOME, SPARK_HOME },
    ...{ SPARK_LOCAL_IP: '127.0.0.1', SPARK_LOCAL_HOSTNAME: '127.0.0.1', SPARK_SCALA_VERSION: '2.13' },
    ...{ SPARK_CONF_DIR: folder, SPARK_LOCAL_DIRS: join(folder, 'local') },
    ...{
      SPARK_MASTER_OPTS: `${THRIFTY_JAVA} -Dspark.master.rest.enabled=false`,
      SPARK_WORKER_OPTS: THRIFTY_JAVA,
    },
  }
}

/** Runs a Python script on a Spark of its own, and gives what it prints. */
export async function runPySpark(
  script: string,
  args: string[],
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  const { folder } = await prepare()
  const flags = [
    '--master',
    'local[1]',
    '--conf',
    'spark.ui.enabled=false',
    '--driver-java-options',
    THRIFTY_JAVA,
  ]
  const options = {
    cwd: folder,
    maxBuffer: Infinity,
    env: { ...environment(folder), PYSPARK_PYTHON: join(PREFIX, 'bin/python'), ...env },
  }
  const running = promisify(execFile)(
    join(SPARK_HOME, 'bin/spark-submit'),
    [...flags, script, ...args],
    options,
  )
  return (await running.finally(() => rmSync(folder, { recursive: true, force: true }))).stdout
}

function launch(folder: string, name: string, [program, ...args]: string[]): Daemon {
  const logFile = join(folder, `${name}.log`)
  const log = openSync(logFile, 'w')
  // A process group of its own holds its executors too.
  const child = spawn(join(SPARK_HOME, 'bin', program), args, {
    cwd: folder,
    env: environment(folder),
    detached: true,
    stdio: ['ignore', log, log],
  })
  closeSync(log)
  const closed = once(child, 'close')
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null
  return {
    async said(words) {
      for (const deadline = Date.now() + START_TIMEOUT_MS; ; await sleep(250)) {
        const text = readFileSync(logFile, 'utf8')
        if (words.test(text)) return
        if (!isRunning() || Date.now() > deadline)
          throw new Error(`Spark's ${name} did not start:\n${text.slice(-3000)}`)
      }
    },
    kill() {
      if (isRunning()) process.kill(-child.pid!, 'SIGKILL')
      return closed
    },
  }
}

async function prepare(tls = false): Promise<Place> {
  installSpark()
  const at = await place(tls)
  mkdirSync(join(at.folder, 'storage'))
  const loud = ['org.apache.spark.deploy', 'org.apache.hive.service.cli.thrift']
  const logging = [
    ...['rootLogger = warn, out', 'appender.out.type = Console', 'appender.out.name = out'],
    ...['appender.out.layout.type = PatternLayout', 'appender.out.layout.pattern = %d %p %c{1}: %m%n%ex{3}'],
    ...loud.flatMap((name, index) => [`logger.l${index}.name = ${name}`, `logger.l${index}.level = info`]),
  ]
  writeFileSync(join(at.folder, 'log4j2.properties'), logging.join('\n'))
  return at
}

/** Compiles a class for the server to load, and gives its name. */
function plugIn(folder: string, name: string, rest: string): string {
  writeFileSync(join(folder, `${name}.java`), `public class ${name} ${rest}`)
  const flags = ['-encoding', 'utf8', '-proc:none', '-cp', `${SPARK_HOME}/jars/*`, '-d', 'classes']
  execFileSync(join(JAVA_HOME, 'bin/javac'), [...flags, `${name}.java`], { cwd: folder })
  return name
}

const ONE_USER = `implements org.apache.hive.service.auth.PasswdAuthenticationProvider {
  public void Authenticate(String user, String password) throws javax.security.sasl.AuthenticationException {
    if (!user.equals("test") || !password.equals(${JSON.stringify(PASSWORD)}))
      throw new javax.security.sasl.AuthenticationException("No");
  }
}`

/** As the extensions that enforce access rights do. */
const NO_SCRIPTS = `implements scala.Function1<org.apache.spark.sql.SparkSessionExtensions, Object> {
  public Object apply(org.apache.spark.sql.SparkSessionExtensions extensions) {
    extensions.injectCheckRule(session -> plan -> {
      if (plan.toString().contains("ScriptTransformation")) throw new SecurityException("Scripts are forbidden");
      return scala.runtime.BoxedUnit.UNIT;
    });
    return scala.runtime.BoxedUnit.UNIT;
  }
}`

function tlsSettings(folder: string): Record<string, string> {
  const pack = 'pkcs12 -export -in server.crt -inkey server.key -out keys.p12 -passout pass:synthetic'
  execFileSync('openssl', pack.split(' '), { cwd: folder })
  return { 'use.SSL': 'true', 'keystore.path': join(folder, 'keys.p12'), 'keystore.password': 'synthetic' }
}

async function launchThrift(
  { folder, port, caFile }: Place,
  master: string,
  { isUntuned, settings, overHttp, needsPassword, forbidsTransform }: ThriftOptions,
): Promise<Omit<TestThriftServer, 'stop'> & { daemon: Daemon }> {
  const uiPort = await freePort()
  const spark = {
    ...{ 'spark.driver.host': '127.0.0.1', 'spark.ui.port': uiPort, 'spark.driver.memory': '2g' },
    ...{ 'spark.executor.memory': '1500m', 'spark.driver.extraClassPath': join(folder, 'classes') },
    'spark.hadoop.hive.exec.scratchdir': join(folder, 'hive'),
    ...(forbidsTransform && { 'spark.sql.extensions': plugIn(folder, 'NoScripts', NO_SCRIPTS) }),
    ...(isUntuned ? {} : THRIFTY_SPARK),
    ...settings,
  }
  const hive = {
    ...{ 'thrift.bind.host': '127.0.0.1', 'thrift.port': port, 'thrift.http.port': port },
    ...{ 'transport.mode': overHttp ? 'http' : 'binary', 'enable.doAs': false },
    ...(needsPassword && {
      authentication: 'CUSTOM',
      'custom.authentication.class': plugIn(folder, 'OneUser', ONE_USER),
    }),
    ...(caFile ? tlsSettings(folder) : {}),
  }
  const daemon = launch(folder, 'thrift', [
    ...['spark-submit', '--master', master],
    ...Object.entries(spark).flatMap(([name, value]) => ['--conf', `${name}=${value}`]),
    ...['--class', 'org.apache.spark.sql.hive.thriftserver.HiveThriftServer2', 'spark-internal'],
    ...Object.entries(hive).flatMap(([name, value]) => ['--hiveconf', `hive.server2.${name}=${value}`]),
  ])
  const cluster: Cluster = {
    url: `spark://test@127.0.0.1:${port}${overHttp ? '/cliservice' : ''}`,
    storage: join(folder, 'storage'),
    ...(caFile && { tls: 'verify', caFile }),
  }
  return { cluster, folder, ui: `http://127.0.0.1:${uiPort}`, daemon }
}

const LISTENING = /Start\w+ Thrift\w+CLIService/

/** Stops the daemons, also if `start` fails or this process ends. An interruption would not reach their groups. */
async function running<Started>(
  folder: string,
  start: (daemons: Daemon[]) => Promise<Started>,
): Promise<Started & { stop(): Promise<void> }> {
  const daemons: Daemon[] = []
  const interrupted = (): never => process.exit(1)
  function end(): Promise<unknown> {
    process.off('exit', end).off('SIGINT', interrupted).off('SIGTERM', interrupted)
    const closed = Promise.all(daemons.map((daemon) => daemon.kill()))
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
    return closed
  }
  const stop = async (): Promise<void> => void (await end())
  process.on('exit', end).on('SIGINT', interrupted).on('SIGTERM', interrupted)
  try {
    return { ...(await start(daemons)), stop }
  } catch (error) {
    await stop()
    throw error
  }
}

/** A Thrift server that runs its tasks itself, for trying the ways to connect. */
export async function startThriftServer(options: ThriftOptions): Promise<TestSpark> {
  const at = await prepare(options.tls)
  return running(at.folder, async (daemons) => {
    const { daemon, ...server } = await launchThrift(at, 'local[1]', options)
    daemons.push(daemon)
    await daemon.said(LISTENING)
    return { ...server, ...watching(server) }
  })
}

function watching({
  folder,
  ui,
}: Pick<TestSpark, 'folder' | 'ui'>): Pick<TestSpark, 'jobs' | 'tasksByWorker'> {
  const get = async <Answer>(path: string): Promise<Answer> =>
    (await fetch(`${ui}/api/v1/applications${path}`)).json() as Answer
  const ask = async <Answer>(what: string): Promise<Answer> =>
    get(`/${(await get<{ id: string }[]>(''))[0].id}/${what}`)
  return {
    jobs: () => ask('jobs'),
    async tasksByWorker() {
      const executors = await ask<{ id: string; completedTasks: number }[]>('allexecutors')
      return WORKERS.map((index) => {
        const ids = globSync(`worker-${index}/*/*`, { cwd: folder }).map((path) => basename(path))
        return executors.reduce(
          (sum, { id, completedTasks }) => sum + (ids.includes(id) ? completedTasks : 0),
          0,
        )
      })
    },
  }
}

/** A master, two workers of one core each, and the Thrift server. */
export async function startSpark(options: SparkOptions = {}): Promise<OwnSpark> {
  const at = await prepare()
  const { folder } = at
  return running(folder, async (daemons) => {
    const start = (name: string, kind: string, flags: string): Daemon => {
      const all = `spark-class org.apache.spark.deploy.${kind} --host 127.0.0.1 --webui-port 0 ${flags}`
      daemons.push(launch(folder, name, all.split(' ')))
      return daemons.at(-1)!
    }
    const port = await freePort()
    const master = `spark://127.0.0.1:${port}`
    await start('master', 'master.Master', `--port ${port}`).said(/elected leader/)
    const startWorker = (index: number): Daemon =>
      start(
        `worker-${index}`,
        'worker.Worker',
        `--cores 1 --memory 4g --work-dir ${folder}/worker-${index} ${master}`,
      )
    const workers = WORKERS.map(startWorker)
    const waitForBoth = { 'spark.cores.max': '2', 'spark.scheduler.minRegisteredResourcesRatio': '1' }
    const settings = { ...waitForBoth, ...options.settings }
    const { daemon, ...server } = await launchThrift(at, master, { ...options, settings })
    daemons.push(daemon)
    await daemon.said(LISTENING)
    writeFileSync(join(folder, 'server.json'), JSON.stringify(server))
    return {
      ...server,
      ...watching(server),
      killWorker: (index: number) => workers[index].kill(),
      async restartWorker(index: number) {
        await workers[index].kill()
        workers[index] = startWorker(index)
        await workers[index].said(/Launch command/)
      },
    }
  })
}

/** For tests that leave the cluster as they found it. `stop` stops only one that was started for the caller. */
export async function sharedSpark(): Promise<TestSpark> {
  const folder = process.env[RUNNING_SPARK]
  if (!folder) return startSpark()
  const server = JSON.parse(readFileSync(join(folder, 'server.json'), 'utf8')) as Omit<
    TestThriftServer,
    'stop'
  >
  return { ...server, ...watching(server), stop: async () => {} }
}
