import { once } from 'node:events'
import { createServer, request as forward } from 'node:http'
import { onTestFinished } from 'vitest'

/** A server on loopback, for answers that SeaweedFS never gives. It notes every request. */
export async function standIn(answer) {
  const requests = []
  const server = createServer((request, response) => {
    requests.push(request)
    answer(request, response)
  }).listen(0, '127.0.0.1')
  const close = () => void server.close().closeAllConnections()
  onTestFinished(close)
  await once(server, 'listening')
  const endpoint = `http://127.0.0.1:${server.address().port}`
  return { bucket: { url: 's3://data', endpoint, credentials: { from: 'none' } }, endpoint, requests, close }
}

/** Stands before the test's own S3 server. `before` may hold a request up, or answer it by giving a status. */
export function relay(s3, before = async () => undefined) {
  return standIn(async (request, response) => {
    const status = await before(request)
    if (status) return request.resume().on('end', () => response.writeHead(status).end())
    const { method, headers, url: path } = request
    const onward = forward(s3.endpoint, { method, headers, path }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
    request.pipe(onward.on('error', () => response.destroy()))
  })
}

export function listing(objects) {
  const contents = objects.map(
    ([key, size]) =>
      `<Contents><Key>${encodeURIComponent(key)}</Key><Size>${size}</Size><ETag>"1"</ETag></Contents>`,
  )
  return `<ListBucketResult><Name>data</Name><EncodingType>url</EncodingType>${contents.join('')}</ListBucketResult>`
}
