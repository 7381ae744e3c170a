/** @jsxImportSource @opentui/solid */
import { spawn } from "node:child_process"
import type { Plugin } from "@opencode/plugin/tui"
import { Dialog } from "./dialog.tsx"
import type { Place } from "./place.ts"
import type { Statuses } from "./statuses.ts"
import type { Status } from "./watch.ts"

const off = "Review status is off. Set reviewStatus to true in forgewatch's config.yaml and in opencode.json."

const browsers: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
}

export function showStatus(ctx: Plugin.Context, statuses: Statuses, place: Place | undefined): void {
  if (!place) return
  const watch = statuses.watch(place.directory)
  if (!watch.status(place.key).enabled) return ctx.ui.toast.show({ message: off, variant: "info" })
  ctx.ui.dialog.show(() => <Dialog ctx={ctx} status={watch.status(place.key)} onRefresh={() => watch.refresh(place.key)} />)
}

/** Opens the place's pull request, asking which if there are several. */
export async function openInBrowser(ctx: Plugin.Context, statuses: Statuses, place: Place | undefined): Promise<void> {
  const status = statuses.get(place)
  const [first, ...others] = status.snapshot?.requests ?? []
  if (!status.enabled || !first) return ctx.ui.toast.show({ message: whyNone(status), variant: "info" })

  const options = [first, ...others].map(({ ref, title, url }) => ({ title: `${ref} ${title}`, value: url }))
  const url = others.length === 0 ? first.url : await ctx.ui.dialog.select({ title: "Open pull request", options })
  if (!url) return
  const [program, ...flags] = browsers[process.platform] ?? ["xdg-open"]
  const failed = () => ctx.ui.toast.show({ message: `${program} could not open ${url}`, variant: "warning" })
  spawn(program, [...flags, url], { stdio: "ignore", detached: true })
    .on("error", failed)
    .on("exit", (code) => code && failed())
    .unref()
}

function whyNone({ enabled, snapshot, problem }: Status): string {
  if (!enabled) return off
  if (problem) return problem
  return !snapshot || snapshot.loading ? "Still looking for a pull request." : "No pull request to open. /forge-status says why."
}
