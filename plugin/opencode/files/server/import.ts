import type { Plugin } from "@opencode/plugin"
import type { StoredSession } from "../protocol.ts"
import { reason } from "../protocol.ts"
import type { Connection } from "./connection.ts"

const prefix = "sessions/"
const doneKey = "forgewatch/imported"
/** Half of the longest line that the daemon reads. */
const chunkBytes = 512 * 1024
const chunkMs = 30_000

/**
 * Hands the daemon what the older plugin of this ID stored, and leaves it in place.
 * After a failure, the next connection tries again.
 */
export async function importOldRecords(storage: Plugin.Context["storage"], connection: Connection): Promise<void> {
  try {
    if (await storage.get(doneKey)) return
    for await (const sessions of chunks(storage)) await connection.call("session/import", { sessions }, chunkMs)
    await storage.set(doneKey, true)
  } catch (error) {
    console.error(`forgewatch could not import the older plugin's sessions: ${reason(error)}`)
  }
}

async function* chunks(storage: Plugin.Context["storage"]): AsyncGenerator<StoredSession[]> {
  let chunk: StoredSession[] = []
  let bytes = 0
  let after: string | undefined
  do {
    const page = await storage.scan(after === undefined ? { prefix } : { prefix, after })
    for (const { key, value } of page.entries) {
      const session = { sessionID: key.slice(prefix.length), record: value }
      const size = Buffer.byteLength(JSON.stringify(session)) + 1
      if (size > chunkBytes) {
        console.error(`forgewatch did not import ${key}: it is over ${chunkBytes} bytes`)
        continue
      }
      if (bytes + size > chunkBytes) {
        yield chunk
        chunk = []
        bytes = 0
      }
      chunk.push(session)
      bytes += size
    }
    after = page.next
  } while (after !== undefined)
  if (chunk.length > 0) yield chunk
}
