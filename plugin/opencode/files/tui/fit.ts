import type { Segment } from "../protocol.ts"

declare const Bun: { stringWidth(text: string): number }

export const separator = " · "

/** The columns that segments take on one line. */
export function width(segments: readonly Segment[]): number {
  return Bun.stringWidth(segments.map(({ text }) => text).join(separator))
}

/** Drops the least urgent segments, the rightmost first, until the rest fit or one is left. */
export function fit(segments: readonly Segment[], columns: number): Segment[] {
  const kept = [...segments]
  while (kept.length > 1 && width(kept) > columns) {
    const priorities = kept.map(({ priority }) => priority)
    kept.splice(priorities.lastIndexOf(Math.max(...priorities)), 1)
  }
  return kept
}
