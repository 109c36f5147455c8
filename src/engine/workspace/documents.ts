import type Sqlite from 'better-sqlite3'
import type { DocumentsApi } from '../../contract/documents.ts'

export function documentsIn(catalog: Sqlite.Database): DocumentsApi {
  return {
    documents: async (kind) =>
      catalog
        .prepare<[string], string>('SELECT record FROM documents WHERE kind = ? ORDER BY rowid')
        .pluck()
        .all(kind)
        .map((record) => JSON.parse(record)),
    async saveDocument(kind, document) {
      catalog
        .prepare('INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = excluded.record')
        .run(kind, document.id, JSON.stringify(document))
    },
    async removeDocuments(kind, ids) {
      catalog
        .prepare('DELETE FROM documents WHERE kind = ? AND id IN (SELECT value FROM json_each(?))')
        .run(kind, JSON.stringify(ids))
    },
  }
}
