import { expect, onTestFinished, test, vi } from 'vitest'
import { SluiceError } from '../../src/contract/errors.ts'
import { scrubbed, scrubbing } from '../../src/engine/feeds/scrub.ts'
import { findSecrets, secretsFor, secretVariable } from '../../src/engine/feeds/secrets.ts'
import { failureOf } from '../engine/helpers.ts'

test('places whose names look alike have variables of their own', () => {
  const variables = ['ann@db.a.org', 'ann@db-a.org', 'Ann@db.a.org', 'änn@db.a.org'].map(secretVariable)
  expect(new Set(variables).size).toBe(4)
  for (const variable of variables) expect(variable).toMatch(/^SLUICE_SECRET_[A-Z\d_]+$/)
})

test('only what is needed is taken, and a missing one is named with its variable', async () => {
  onTestFinished(vi.unstubAllEnvs)
  vi.stubEnv(secretVariable('a'), 'from the environment')
  vi.stubEnv(secretVariable('other'), 'not needed')
  const [a, b] = ['a', 'b'].map((name) => ({ name, label: `Password of ${name}` }))
  expect(await secretsFor([a, { ...b, isOptional: true }])).toEqual({ a: 'from the environment' })
  expect(await findSecrets([a], { get: async () => 'typed in' })).toEqual({ a: 'typed in' })
  expect(await failureOf(secretsFor([a, b]))).toMatchObject({
    message: 'Password of b is not set.',
    advice: expect.stringContaining(secretVariable('b')),
  })
})

test('a secret is masked however it is quoted, and our own words stay', async () => {
  const secret = 'p"a(ss w/ö\\rd'
  const quoted = [
    secret,
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
    Buffer.from(secret).toString('base64'),
  ]
  expect(scrubbed({ examples: quoted }, { secret, none: undefined })).toEqual({
    examples: Array(4).fill('•••'),
  })
  const fail = () => Promise.reject(new SluiceError('usage', 'No usage.', { advice: 'usage' }))
  expect(await failureOf(scrubbing({ secret: 'usage' }, fail))).toEqual({
    kind: 'usage',
    message: 'No •••.',
    advice: '•••',
  })
})
