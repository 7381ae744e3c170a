package gitlab

import (
	"cmp"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// pipeline is a merge request's headPipeline. GitLab gives one only if it ran on
// the head commit or on a merge of it, so commits need no comparing here. The
// REST API's head_pipeline makes no such promise.
type pipeline struct{ ID, Status, Path, FinishedAt string }

var pipelineStates = map[string]forge.CheckState{
	"SUCCESS": forge.CheckPassed, "FAILED": forge.CheckFailed, "CANCELED": forge.CheckCancelled,
	"MANUAL": forge.CheckManual, "SKIPPED": forge.CheckSkipped,
}

func (p *pipeline) checks(server forge.Server) []forge.Check {
	if p == nil {
		return nil
	}
	check := forge.Check{
		Name: "pipeline", Key: "pipeline", RunID: localID(p.ID),
		State: cmp.Or(pipelineStates[p.Status], forge.CheckRunning),
	}
	if p.FinishedAt != "" { // A retried job runs in the same pipeline.
		check.RunID += "@" + p.FinishedAt
	}
	if strings.HasPrefix(p.Path, "/") { // It includes the server's subpath.
		scheme, _, _ := strings.Cut(server.URL, "://")
		check.URL = scheme + "://" + server.Host() + p.Path
	}
	return []forge.Check{check}
}
