/** @jsxImportSource @opentui/solid */
// The TUI part. It paints what the daemon has worded, and reaches it only through plugin RPC.
import type { Plugin } from "@opencode/plugin/tui"
import { createEffect, createMemo, createRoot } from "solid-js"
import { id } from "./rpc.ts"
import { openInBrowser, showStatus } from "./tui/commands.tsx"
import { Footer } from "./tui/footer.tsx"
import { showNotices } from "./tui/notices.ts"
import { placeOnScreen, samePlace } from "./tui/place.ts"
import { Server } from "./tui/server.ts"
import { Statuses } from "./tui/statuses.ts"

export default {
  id,
  setup: (ctx) =>
    createRoot((dispose) => {
      const server = new Server(ctx)
      const statuses = new Statuses(server)
      const place = createMemo(() => placeOnScreen(ctx), undefined, { equals: samePlace })
      createEffect(() => statuses.show(place()))
      showNotices(ctx, server, statuses, place)

      ctx.ui.slot({
        append: "prompt.footer.status",
        render: () => <Footer ctx={ctx} status={statuses.get(place())} onDetails={() => showStatus(ctx, statuses, place())} />,
      })
      ctx.keymap.layer(() => ({
        mode: "global",
        commands: [
          {
            id: "forgewatch.status",
            title: "Show pull request status",
            group: "forgewatch",
            palette: true,
            slash: { name: "forge-status", aliases: ["mr-status", "pr-status"] },
            run: () => showStatus(ctx, statuses, place()),
          },
          {
            id: "forgewatch.open",
            title: "Open pull request in browser",
            group: "forgewatch",
            palette: true,
            slash: { name: "forge-open", aliases: ["mr-open", "pr-open"] },
            run: () => openInBrowser(ctx, statuses, place()),
          },
        ],
      }))

      return () => {
        dispose()
        server.stopListening()
        statuses.release()
      }
    }),
} satisfies Plugin.Definition
