import type { Plugin } from "@opencode/plugin"

/** A message that the user deletes from the queue is never taken. */
const maxKept = 256

/**
 * The IDs of this directory's queued messages that will start a turn. They are stored, since
 * OpenCode's queue outlasts the plugin, and a wake that went unreported could get a person's rights.
 */
export class Wakes {
  readonly #storage: Plugin.Context["storage"]
  readonly #key: string
  #ids: string[] = []

  private constructor(ctx: Plugin.Context) {
    this.#storage = ctx.storage
    this.#key = `forgewatch/wakes/${ctx.location.directory}`
  }

  static async load(ctx: Plugin.Context): Promise<Wakes> {
    const wakes = new Wakes(ctx)
    const stored = await ctx.storage.get(wakes.#key)
    if (Array.isArray(stored)) wakes.#ids = stored.map(String)
    return wakes
  }

  /** Resolves once the ID is stored. */
  add(id: string): Promise<void> {
    this.#ids = [...this.#ids.filter((other) => other !== id), id].slice(-maxKept)
    return this.#save()
  }

  /** Forgets the ID, and reports whether it was a wake's. */
  take(id: string): boolean {
    if (!this.#ids.includes(id)) return false
    this.#ids = this.#ids.filter((other) => other !== id)
    this.#save().catch(() => {}) // OpenCode delivers an ID only once
    return true
  }

  #save(): Promise<void> {
    return this.#ids.length > 0 ? this.#storage.set(this.#key, this.#ids) : this.#storage.remove(this.#key)
  }
}
