import type { Plugin } from "@opencode/plugin/tui"
import type { Place } from "./place.ts"
import type { Server } from "./server.ts"
import type { Statuses } from "./statuses.ts"

/** Shows each notice about a directory that this TUI has shown as one toast. */
export function showNotices(ctx: Plugin.Context, server: Server, statuses: Statuses, place: () => Place | undefined): void {
  server.on("notice", (notice, from) => {
    // Several directories may relay one notice. Its session's copy counts, or else that of the one on screen.
    const owner = notice.sessionID ? ctx.data.session.get(notice.sessionID)?.location.directory : place()?.directory
    if (statuses.watches(from) && from === (owner ?? from)) ctx.ui.toast.show(notice)
  })
}
