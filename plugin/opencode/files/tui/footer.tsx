/** @jsxImportSource @opentui/solid */
import type { Plugin } from "@opencode/plugin/tui"
import { createMemo, createSignal, For, Show } from "solid-js"
import type { Segment } from "../protocol.ts"
import { fit, separator, width } from "./fit.ts"
import { colour, Painted } from "./segments.tsx"
import type { Status } from "./watch.ts"

/** Outlasts every other segment: an old status must never pass for the current one. */
const stale: Segment = { text: "stale", tone: "warning", priority: -1 }

export function Footer(props: { ctx: Plugin.Context; status: Status; onDetails(): void }) {
  const [columns, setColumns] = createSignal(Infinity)
  const segments = createMemo(() => {
    const { enabled, snapshot, problem } = props.status
    const known = (enabled && snapshot?.footer.segments) || []
    return problem && known.length > 0 ? [...known, stale] : known
  })

  // The box asks for room for every segment, and shows those that fit in what it gets.
  return (
    <Show when={segments().length > 0}>
      <box
        flexDirection="row"
        height={1}
        width={width(segments())}
        minWidth={width(fit(segments(), 0))}
        flexShrink={1}
        onSizeChange={function () {
          setColumns(this.width)
        }}
      >
        <For each={fit(segments(), columns())}>
          {(segment, index) => (
            <>
              <Show when={index() > 0}>
                <text flexShrink={0} fg={colour(props.ctx, "muted")}>
                  {separator}
                </text>
              </Show>
              <text flexShrink={0} wrapMode="none" onMouseUp={() => segment.url || props.onDetails()}>
                <Painted ctx={props.ctx} segment={segment} />
              </text>
            </>
          )}
        </For>
      </box>
    </Show>
  )
}
