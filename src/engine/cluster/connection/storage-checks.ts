import { clusterSecrets } from '../../../contract/cluster.ts'
import { SluiceError, toFailure } from '../../../contract/errors.ts'
import { isBucketUrl } from '../../../contract/feeds/bucket.ts'
import { requireSecrets } from '../../feeds/secrets.ts'
import { located } from '../../s3/locations.ts'
import type { SparkError } from '../session/faults.ts'
import { sparkFiles, sparkText } from '../session/quoting.ts'
import { type Storage, storageOf } from '../storage.ts'
import { sparkPathOf } from '../table.ts'
import { onExecutors, type Trial } from './trial.ts'

const ONE_FOLDER = 'The storage must be one folder, mounted under the same path on every machine.'

interface Note {
  storage: Storage
  folder: string
  path: string
  text: string
}

/** Leaves a note in the storage for as long as the work takes. */
async function withNote({ cluster, secrets }: Trial, work?: (note: Note) => Promise<void>): Promise<void> {
  using storage = storageOf(cluster, requireSecrets(clusterSecrets(cluster), secrets))
  const [root, text] = [located(cluster.storage), crypto.randomUUID()]
  const folder = `${root}/work/${text}`
  const path = `${folder}/note.txt`
  try {
    await storage.makeFolder(root, 'work', text)
    await storage.write(path, text)
  } catch (error) {
    const { kind, message, advice } = toFailure(error)
    throw new SluiceError(kind, `This computer cannot write to ${root}. ${message}`, { advice })
  }
  try {
    await work?.({ storage, folder, path, text })
  } finally {
    await storage.remove(folder)
  }
}

function explain(verb: 'read' | 'write to', root: string, error: SparkError): SluiceError {
  if (/S3AFileSystem not found|No FileSystem for scheme/.test(error.whole)) {
    return new SluiceError('unsupported', 'Spark has no connector for S3.', {
      advice: 'Add hadoop-aws to the cluster, so that it reads s3a:// paths.',
    })
  }
  if (/PATH_NOT_FOUND|FILE_NOT_EXIST/.test(error.whole)) {
    return new SluiceError('not-found', `The cluster does not see what this computer writes to ${root}.`, {
      advice: isBucketUrl(root) ? 'Check that Spark’s s3a settings name the same service.' : ONE_FOLDER,
    })
  }
  return new SluiceError('disk', `The cluster cannot ${verb} ${root}. ${error.message}`, {
    advice: 'Spark’s user must be allowed to read and write there.',
  })
}

export async function checkStorage(trial: Trial): Promise<string> {
  await withNote(trial)
  return 'This computer can write there.'
}

/** The executors copy a note, and this computer reads the copy. */
export async function checkSharing(trial: Trial): Promise<string> {
  const root = trial.cluster.storage
  await withNote(trial, async ({ storage, folder, path, text }) => {
    const select = `SELECT value FROM ${sparkFiles('text', sparkPathOf(path))}`
    const copy = `${folder}/copy`
    await onExecutors(trial, select, (error) => explain('read', root, error))
    const insert = `INSERT OVERWRITE DIRECTORY ${sparkText(sparkPathOf(copy))} USING text ${select}`
    await onExecutors(trial, insert, (error) => explain('write to', root, error))
    const parts = await storage.list(copy).catch(() => [])
    for (const part of parts) if ((await storage.read(`${copy}/${part}`))?.includes(text)) return
    throw new SluiceError('not-found', `This computer does not see what the executors write to ${root}.`, {
      advice: ONE_FOLDER,
    })
  })
  return 'They read what this computer writes, and it reads what they write.'
}
