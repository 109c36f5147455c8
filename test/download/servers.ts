import { spawn } from 'node:child_process'
import { createHash, hash } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { requireSystemPackages } from '../../scripts/system-packages.ts'
import { freePort, place, USER } from '../servers/serve.ts'

/** Synthetic bytes, the same for the same seed, and with no stretch like another. */
export const bytesOf = (seed, length) =>
  createHash('shake128', { outputLength: length }).update(seed).digest()

/** A synthetic `dumpstatus.json`, shaped as Wikimedia's version 0.8. A job is its files, or else its status. */
export function dumpStatus(folder, jobs) {
  const entry = ([name, body]) => [
    name,
    { size: body.length, url: `${folder}/${name}`, md5: hash('md5', body), sha1: hash('sha1', body) },
  ]
  const job = ([name, files]) => [
    name,
    typeof files === 'string'
      ? {
          status: files,
          updated: '',
          ...(files === 'in-progress' && { files: { 'unfinished.xml.bz2': {} } }),
        }
      : {
          status: 'done',
          updated: '2024-08-03 11:50:45',
          files: Object.fromEntries(Object.entries(files).map(entry)),
        },
  ]
  return { jobs: Object.fromEntries(Object.entries(jobs).map(job)), version: '0.8' }
}

/** nginx, serving one folder over http and https. Under `/slow/` it serves the same at 1 MB a second. */
export async function startNginx() {
  requireSystemPackages(['nginx'])
  const { folder, port, caFile } = await place(true)
  const [url, tlsUrl] = [`http://127.0.0.1:${port}`, `https://127.0.0.1:${await freePort()}`]
  // The certificate is not for this address.
  const misnamedUrl = tlsUrl.replace('127.0.0.1', '127.0.0.2')
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path temp;`,
  )
  const config = `daemon off; master_process off; pid nginx.pid; events {}
    http {
      ${temporary.join(' ')}
      log_format brief '$request_method $uri $status $body_bytes_sent';
      access_log access.log brief;
      default_type application/octet-stream;
      gzip on; gzip_types *;
      server {
        listen ${new URL(url).host}; listen ${new URL(tlsUrl).host} ssl; listen ${new URL(misnamedUrl).host} ssl;
        ssl_certificate server.crt; ssl_certificate_key server.key;
        root www;
        location /slow/ { alias www/; limit_rate 1m; }
        location /no-ranges/ { alias www/; limit_rate 1m; max_ranges 0; }
        location ~ ^/to-http(/.*) { return 302 ${url}$1; }
        location ~ ^/to-https(/.*) { return 301 ${tlsUrl}$1; }
      }
    }`
  writeFileSync(join(folder, 'nginx.conf'), config)
  const env = { PATH: `${process.env.PATH}:/usr/sbin` }
  const args = ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']
  const child = spawn('nginx', args, { ...USER, env, stdio: ['ignore', 'ignore', 'pipe'] })
  const closed = once(child, 'close')
  let complaints = ''
  child.stderr.on('data', (text) => (complaints += text))
  const isUp = (socket = connect(port, '127.0.0.1')) =>
    once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    )
  while (!(await isUp())) {
    if (child.exitCode !== null) throw new Error(`nginx did not start: ${complaints}`)
    await sleep(20)
  }
  let modified = 1_600_000_000
  return {
    url,
    tlsUrl,
    misnamedUrl,
    caFile,
    /** Each version gets a second of its own, since nginx's ETag goes by seconds. */
    put(name, body) {
      const path = join(folder, 'www', name)
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, body)
      utimesSync(path, modified, modified++)
      return body
    },
    /** By nginx's own log: the GETs that have ended, of paths that hold `part`. */
    fetches: (part) =>
      readFileSync(join(folder, 'access.log'), 'utf8')
        .split('\n')
        .map((line) => line.split(' '))
        .filter(([method, path]) => method === 'GET' && path.includes(part))
        .map(([, path, status, bytes]) => ({ path, status: Number(status), bytes: Number(bytes) })),
    async stop() {
      child.kill('SIGKILL')
      await closed
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

/**
 * A server that misbehaves as told. `onGet(request, response, number)` answers each GET, counted from 0. A HEAD gets
 * a bare 200 unless `onHead` answers it.
 */
export async function startUnruly(onGet, onHead = (_request, response) => response.end()) {
  const [gets, requests] = [[], []]
  const server = createServer((request, response) => {
    const seen = { path: request.url, headers: request.headers, at: Date.now() }
    requests.push(seen)
    if (request.method === 'HEAD') onHead(request, response)
    else onGet(request, response, gets.push(seen) - 1)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const host = `127.0.0.1:${server.address().port}`
  return { url: `http://${host}`, host, gets, requests, stop: () => server.close().closeAllConnections() }
}

/** Answers with `body` or the range asked for. After `upTo` bytes of the file it drops the connection, or stalls. */
export function send(
  request,
  response,
  body,
  { headers = { etag: '"one"' }, upTo, stalls, ignoresIfRange } = {},
) {
  const { range, 'if-range': condition } = request.headers
  const holds = ignoresIfRange || !condition || [headers.etag, headers['last-modified']].includes(condition)
  const start = range && holds ? Number(/\d+/.exec(range)) : 0
  response.writeHead(start ? 206 : 200, {
    ...headers,
    'content-length': body.length - start,
    ...(start && { 'content-range': `bytes ${start}-${body.length - 1}/${body.length}` }),
  })
  if (upTo === undefined) response.end(body.subarray(start))
  else response.write(body.subarray(start, upTo), () => stalls || setTimeout(() => response.destroy(), 200))
}
