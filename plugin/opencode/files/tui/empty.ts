import type { Status } from "./watch.ts"

/** Says why a status has no pull request. */
export function whyEmpty({ enabled, snapshot, problem }: Status): string {
  if (!enabled) return "Review status is off. reviewStatus is false in opencode.json or in forgewatch's config.yaml."
  if (problem) return problem
  if (!snapshot || snapshot.loading) return "Still looking for a pull request."
  return snapshot.error ?? "No pull request for this session or its branch."
}
