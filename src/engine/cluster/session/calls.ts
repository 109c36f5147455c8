import { createRequire } from 'node:module'
import type {
  OperationHandle,
  RowSet,
  SessionHandle,
  TableSchema,
} from 'hive-driver/dist/hive/Types/index.js'
import type { Wire } from './wire.ts'

interface Operation {
  operationHandle: OperationHandle
}
interface Session {
  sessionHandle: SessionHandle
}

/** The request and the answer of each call of HiveServer2's protocol that Sluice makes. */
export interface Calls {
  OpenSession: [{ client_protocol: number; username: string; configuration: Record<string, string> }, Session]
  GetInfo: [Session & { infoType: number }, { infoValue: { stringValue: string } }]
  CloseSession: [Session, object]
  ExecuteStatement: [Session & { statement: string; runAsync: true }, Operation]
  GetOperationStatus: [Operation, { operationState: number; errorMessage: string | null }]
  GetResultSetMetadata: [Operation, { schema: TableSchema }]
  FetchResults: [Operation & { orientation: number; maxRows: number }, { results: RowSet }]
  CancelOperation: [Operation, object]
  CloseOperation: [Operation, object]
}

export type Answer<Name extends keyof Calls> = Calls[Name][1] & {
  status: { statusCode: number; errorMessage: string | null }
}

interface Thrift {
  TFramedTransport: new (input?: Buffer, onFlush?: (frame: Buffer) => void) => object
  TBinaryProtocol: new (transport: object) => { readMessageBegin(): { mtype: number; rseqid: number } }
}
type Client = Record<string, (...args: unknown[]) => void>

// Neither has types. The build declares a `require` of its own wherever it sees that name.
const load = createRequire(import.meta.url)
const { TFramedTransport, TBinaryProtocol } = load('thrift') as Thrift
const { Client } = load('hive-driver/thrift/gen-nodejs/TCLIService.js') as {
  Client: new (transport: object, protocol: unknown) => Client
}

/** The driver spells the request and reads the answer. */
export async function call<Name extends keyof Calls>(
  wire: Wire,
  name: Name,
  request: Calls[Name][0],
): Promise<Answer<Name>> {
  let message!: Buffer
  let outcome!: [Error | null, Answer<Name>]
  const output = new TFramedTransport(undefined, (frame) => (message = frame.subarray(4)))
  const client = new Client(output, TBinaryProtocol)
  client[name](request, (...given: typeof outcome) => (outcome = given))
  const input = new TBinaryProtocol(new TFramedTransport(await wire.exchange(message)))
  const { mtype, rseqid } = input.readMessageBegin()
  client[`recv_${name}`](input, mtype, rseqid)
  if (outcome[0]) throw outcome[0]
  return outcome[1]
}
