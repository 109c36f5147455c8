import { createReadStream } from 'node:fs'
import type { IncomingMessage } from 'node:http'
import { text } from 'node:stream/consumers'
import { SluiceError } from '../../contract/errors.ts'
import { formatCount } from '../text/words.ts'
import { type Answer, bodyOf, type Client } from './client.ts'
import { brokenPromise, hasHashes } from './digests.ts'
import { PassingFault, statusFault } from './faults.ts'
import type { Part } from './part.ts'
import type { WantedFile } from './plan.ts'
import type { Room } from './room.ts'
import { isSameVersion, rangeOf, validatorOf, versionOf } from './version.ts'

const PROMISES = { size: 'size', sha1: 'SHA-1', md5: 'MD5' }

const WEB_PAGE_NAME = /\.x?html?$/i
/** Its type does not tell, since many scripts call whatever they send a web page. */
const WEB_PAGE_START = /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)[\s>]/i

export interface Surroundings {
  client: Client
  room: Room
  received(bytes: number): void
  warn(message: string): void
}

const wrongSize = (size: string, promised: number): SluiceError =>
  new SluiceError('damaged', `The server has ${size} bytes where ${formatCount(promised)} were promised.`)

/** Fills a part until it is the whole file, and checks it. */
export class Transfer {
  private readonly file: WantedFile
  private readonly part: Part
  private readonly around: Surroundings
  private hasFailedHash = false

  constructor(file: WantedFile, part: Part, around: Surroundings) {
    this.file = file
    this.part = part
    this.around = around
  }

  async run(): Promise<void> {
    const { part, around } = this
    await part.load(around.client.signal)
    await around.client.persist(
      async () => {
        while (!(await this.fetchMore()));
        await this.check()
      },
      () => part.size,
    )
    await part.finish()
    if (!hasHashes(this.file) && !WEB_PAGE_NAME.test(this.file.name)) await this.refuseWebPage()
  }

  /** A login or an error that comes with the status 200 would otherwise replace the data of an earlier run. */
  private async refuseWebPage(): Promise<void> {
    const start = await text(createReadStream(this.part.path, { end: 1023 }))
    if (!WEB_PAGE_START.test(start)) return
    await this.part.discard()
    throw new SluiceError(
      'unsupported',
      'The server sent a web page, such as a login or an error, in its place.',
      {
        advice: 'Open the URL in a browser to see it. To keep a web page, give it a name that ends in .html.',
      },
    )
  }

  /** One request. Tells whether the part is now whole. */
  private async fetchMore(): Promise<boolean> {
    const { file, part, around } = this
    const validator = validatorOf(part.version)
    // Without a validator or a hash, nothing would show that the two halves are of different files.
    const start = validator || hasHashes(file) ? part.size : 0
    const headers = start > 0 ? { range: `bytes=${start}-`, ...(validator && { 'if-range': validator }) } : {}
    const answer = await around.client.ask('GET', file.url, headers)
    const { response } = answer
    try {
      if (response.statusCode === 200) await this.begin(response)
      else if (start === 0 || ![206, 416].includes(response.statusCode!))
        throw statusFault(response, answer.url)
      else if (!this.continues(response)) {
        await part.discard()
        return false
      }
      return await this.receive(answer)
    } finally {
      response.destroy()
    }
  }

  private async begin(response: IncomingMessage): Promise<void> {
    const { file, part, around } = this
    const { size = file.size, ...validators } = versionOf(response)
    if (file.size !== undefined && size !== file.size) throw wrongSize(formatCount(size!), file.size)
    await part.restart({ size, ...validators })
    const {
      'content-encoding': encoding = 'identity',
      'transfer-encoding': framing,
      'content-type': type,
    } = response.headers
    if (size === undefined && !framing && !hasHashes(file))
      around.warn('The server gives no length, so an early end would not be noticed.')
    if (encoding !== 'identity' && !/\.(t?gz|br|zst)$/i.test(file.name))
      around.warn('The server sent it compressed, and it is kept that way.')
    if (type?.startsWith('text/html') && !WEB_PAGE_NAME.test(file.name) && !hasHashes(file))
      around.warn('The server calls it a web page, so it may be a login or an error and not the data.')
  }

  /** Some servers honour Range and ignore If-Range, so the answer itself must show the same version. */
  private continues(response: IncomingMessage): boolean {
    const { file, part } = this
    if (response.statusCode !== 206 || rangeOf(response).start !== part.size) return false
    const version = versionOf(response)
    if ((part.version.size ??= version.size) === undefined) return false
    return isSameVersion(part.version, version) ?? hasHashes(file)
  }

  private async receive(answer: Answer): Promise<boolean> {
    const { part, around } = this
    const { size } = part.version
    const start = part.size
    around.room.require((size ?? start) - start)
    for await (const chunk of bodyOf(answer)) {
      if (size !== undefined && part.size + chunk.length > size) {
        await part.discard()
        throw wrongSize(`more than ${formatCount(size)}`, size)
      }
      around.room.use(chunk.length)
      await part.append(chunk)
      around.received(chunk.length)
    }
    // A stop closes the socket, which is also how an answer without a length ends.
    around.client.signal.throwIfAborted()
    if (size === undefined || part.size === size) return true
    // A server may give less of a range than was asked for.
    if (answer.response.statusCode === 206 && part.size > start) return false
    throw new PassingFault(
      'damaged',
      `It ended after ${formatCount(part.size)} of ${formatCount(size)} bytes.`,
    )
  }

  /** A wrong hash earns one fresh start, since the fault may lie in what was kept from before. */
  private async check(): Promise<void> {
    const sums = this.part.digests.sums()
    const broken = brokenPromise(this.file, sums)
    if (!broken) return
    await this.part.discard()
    const Fault = this.hasFailedHash ? SluiceError : PassingFault
    this.hasFailedHash = true
    throw new Fault(
      'damaged',
      `Its ${PROMISES[broken]} is ${sums[broken]}, and the manifest says ${this.file[broken]}.`,
      {
        advice: 'It was not kept. Run it again later, or try another mirror.',
      },
    )
  }
}
