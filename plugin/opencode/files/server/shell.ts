import type { Plugin } from "@opencode/plugin"
import type { Daemon } from "./daemon.ts"
import type { Reporter } from "./reporter.ts"

/** How much of an output's end is sent. JSON can make it six times as long. */
const outputBytes = 128 * 1024
/** The longest line that the daemon reads, less room for the envelope. */
const paramsBytes = 1024 * 1024 - 1024
const reachMs = 2_000
const reportMs = 5_000

/** Reports each shell command that succeeds. The daemon decides whether it created a pull request. */
export async function reportCommands(ctx: Plugin.Context, daemon: Daemon, reporter: Reporter): Promise<void> {
  async function report(sessionID: string, input: unknown, result: unknown): Promise<void> {
    const { command } = Object(input) as { command?: unknown }
    const { exit, output } = Object(result) as { exit?: unknown; output?: unknown }
    if (exit !== 0 || typeof command !== "string" || typeof output !== "string") return
    const params = { sessionID, command, output: Buffer.from(output.slice(-outputBytes)).subarray(-outputBytes).toString() }
    // A command that was cut would mean something else.
    if (Buffer.byteLength(JSON.stringify(params)) > paramsBytes) return
    await daemon.settled(reachMs)
    await reporter.open(sessionID)
    await daemon.call("session/commandRan", params, reportMs)
  }

  await ctx.tool.hook("execute.after", (event) => {
    if (event.tool !== "shell" || event.status !== "completed") return
    // Not awaited, so that the daemon can neither hold up nor fail the agent's call.
    report(event.sessionID, event.input, event.result.output).catch(() => {})
  })
}
