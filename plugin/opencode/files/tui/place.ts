import type { Plugin } from "@opencode/plugin/tui"

/** What has a status: a root session, or with the key "" a directory. */
export type Place = { directory: string; key: string }

export function samePlace(a: Place | undefined, b: Place | undefined): boolean {
  return a?.directory === b?.directory && a?.key === b?.key
}

/** Reactive. Undefined while the session on screen is not loaded yet. */
export function placeOnScreen(ctx: Plugin.Context): Place | undefined {
  const route = ctx.ui.router.current()
  if (route.type !== "session") return { directory: (ctx.location ?? ctx.data.location.default()).directory, key: "" }
  const session = ctx.data.session.get(ctx.data.session.root(route.sessionID))
  return session && { directory: session.location.directory, key: session.id }
}
