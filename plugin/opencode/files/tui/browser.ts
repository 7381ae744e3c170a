import { spawn } from "node:child_process"
import type { Plugin } from "@opencode/plugin/tui"

const openers: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
}

/** Opens url on the machine of the TUI, or else shows it. */
export function browse(ctx: Plugin.Context, url: string): void {
  const [program, ...flags] = openers[process.platform] ?? ["xdg-open"]
  const failed = () => ctx.ui.toast.show({ message: `${program} could not open ${url}`, variant: "warning" })
  spawn(program, [...flags, url], { stdio: "ignore", detached: true })
    .on("error", failed)
    .on("exit", (code) => code && failed())
    .unref()
}
