import type Sqlite from 'better-sqlite3'
import type { DocumentsApi } from '../../contract/documents.ts'
import { type Failure, fromFailure } from '../../contract/errors.ts'
import { transact } from './catalog.ts'

/** Raise it when an older release would misread a document, or drop a part of it in saving. */
const VERSION = 1

export function documentsIn(catalog: Sqlite.Database): DocumentsApi {
  function newer(): { kind: string; id: string; refusal: Failure }[] {
    return catalog
      .prepare<[], { kind: string; id: string; name: string | null }>(
        `SELECT kind, id, iif(json_valid(record), record ->> 'name', NULL) AS name FROM documents WHERE version > ${VERSION}`,
      )
      .all()
      .map(({ kind, id, name }) => {
        const message = `The ${kind} “${name ?? id}” is from a newer release of Sluice, and is left as it is.`
        return { kind, id, refusal: { kind: 'unsupported', message, advice: 'Update Sluice to use it.' } }
      })
  }

  function change(kind: string, ids: string[], work: () => unknown): void {
    transact(catalog, () => {
      const found = newer().find((document) => document.kind === kind && ids.includes(document.id))
      if (found) throw fromFailure(found.refusal)
      work()
    })
  }

  return {
    documents: async (kind) =>
      catalog
        .prepare<[string], string>(
          `SELECT record FROM documents WHERE kind = ? AND version <= ${VERSION} ORDER BY rowid`,
        )
        .pluck()
        .all(kind)
        .map((record) => JSON.parse(record)),
    refusedDocuments: async () => newer().map(({ refusal }) => refusal),
    saveDocument: async (kind, document) =>
      change(kind, [document.id], () =>
        catalog
          .prepare(
            `INSERT INTO documents VALUES (?, ?, ?, ${VERSION})
              ON CONFLICT DO UPDATE SET record = excluded.record, version = excluded.version`,
          )
          .run(kind, document.id, JSON.stringify(document)),
      ),
    removeDocuments: async (kind, ids) =>
      change(kind, ids, () =>
        catalog
          .prepare('DELETE FROM documents WHERE kind = ? AND id IN (SELECT value FROM json_each(?))')
          .run(kind, JSON.stringify(ids)),
      ),
  }
}
