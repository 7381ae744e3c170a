package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/config"
	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/paint"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/session/policy"
)

const protectedLabelsNote = "The labels that a repository protects in its .forgewatch.yaml are not consulted; a live write obeys them too."

type policyCheck struct {
	effects string
	json    bool
}

// policyReport is the result of a check.
type policyReport struct {
	OK         bool        `json:"ok"`
	Problems   []string    `json:"problems"`
	Allowances []string    `json:"allowances"`
	Effects    []judgement `json:"effects"`
	Notes      []string    `json:"notes"`
}

type judgement struct {
	Line    int          `json:"line"`
	Scope   policy.Scope `json:"scope"`
	Op      policy.Op    `json:"op"`
	Label   string       `json:"label,omitempty"`
	Marker  string       `json:"marker,omitempty"`
	Allowed bool         `json:"allowed"`
	Reason  string       `json:"reason"`
	summary string
}

func newPolicy(e *env) *cobra.Command {
	var p policyCheck
	check := &cobra.Command{
		Use:   "check",
		Short: "Validate the write rules, and judge writes without making them",
		Long: `Validate config.yaml and print what it allows agents to write. With --effects,
judge a YAML or JSON list of {scope, op, label, marker} as live writes are judged.

It needs no daemon and asks no forge, so a repository's protected labels are not
consulted. The exit status is 1 if a file is invalid or a write is denied.`,
		Example: `  forgewatch policy check
  forgewatch policy check --config draft.yaml --effects effects.yaml
  echo '[{scope: claimed, op: label_add, label: bug}]' | forgewatch policy check --effects -`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 || cmd.Flags().Changed("effects") && p.effects == "" {
				return errors.New("name a list of writes with --effects FILE, and a policy with --config FILE")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              e.runs(p.run),
	}
	check.Flags().StringVar(&p.effects, "effects", "", "judge the writes listed in `FILE`, or - for stdin")
	check.Flags().BoolVar(&p.json, "json", false, "print the result as JSON")
	cmd := &cobra.Command{
		Use:     "policy",
		Short:   "Check what agents are allowed to write",
		Example: "  forgewatch policy check",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return errors.New("did you mean `forgewatch policy check`?") },
	}
	cmd.AddCommand(check)
	return cmd
}

func (p *policyCheck) run(_ context.Context, e *env) error {
	report := policyReport{Problems: []string{}, Allowances: []string{}, Effects: []judgement{}, Notes: []string{}}
	writes, err := loadPolicy(e)
	effects, effectsErr := p.readEffects(e)
	if err = errors.Join(err, effectsErr); err != nil {
		report.Problems = strings.Split(err.Error(), "\n")
	} else {
		err = report.judge(writes, effects)
	}
	report.OK = err == nil
	switch {
	case p.json:
		return errors.Join(err, e.printJSON(report))
	case len(report.Problems) > 0:
		return err
	default:
		return errors.Join(err, e.print(report.text(e.painter())))
	}
}

// loadPolicy does not take a mistyped --config for a policy that allows nothing.
func loadPolicy(e *env) (policy.Policy, error) {
	paths, err := e.paths()
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(paths.Config); e.config != "" && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s; check the path after --config", paths.Config)
	}
	settings, err := config.Load(paths.Config, e.Forges())
	return settings.Writes, err
}

func (p *policyCheck) readEffects(e *env) ([]config.Effect, error) {
	switch p.effects {
	case "":
		return nil, nil
	case "-":
		return config.ReadEffects("stdin", e.Stdin)
	}
	file, err := os.Open(p.effects)
	if err != nil {
		return nil, fmt.Errorf("%w; give --effects a file that you can read, or - for stdin", err)
	}
	defer file.Close()
	return config.ReadEffects(p.effects, file)
}

// judge fills the report in, and returns an error if a write is denied.
func (r *policyReport) judge(writes policy.Policy, effects []config.Effect) error {
	r.Allowances = append(r.Allowances, writes.Describe()...)
	if len(r.Allowances) == 0 {
		r.Notes = append(r.Notes, "forgewatch is read-only on forges: config.yaml has no allowance under `writes`.")
	} else {
		r.Notes = append(r.Notes, protectedLabelsNote)
	}
	denied := 0
	for _, effect := range effects {
		verdict := writes.Judge(effect.Effect)
		r.Effects = append(r.Effects, judgement{
			Line: effect.Line, Scope: effect.Scope, Op: effect.Op, Label: effect.Label, Marker: effect.Marker,
			Allowed: verdict.Allowed, Reason: verdict.Reason, summary: effect.String(),
		})
		if !verdict.Allowed {
			denied++
		}
	}
	if denied > 0 {
		return fmt.Errorf("denied %d of %s", denied, english.Plural(len(effects), "write", ""))
	}
	return nil
}

// text shows the verdicts if there are any, and else the allowances.
func (r *policyReport) text(painter paint.Painter) string {
	var rows [][]string
	for _, effect := range r.Effects {
		verdict := rpc.Segment{Text: "denied", Tone: "error"}
		if effect.Allowed {
			verdict = rpc.Segment{Text: "allowed", Tone: "success"}
		}
		rows = append(rows, []string{painter(verdict), paint.Text(effect.summary)}, []string{"", "Why: " + paint.Text(effect.Reason)})
	}
	if len(rows) == 0 {
		for _, allowance := range r.Allowances {
			rows = append(rows, []string{paint.Text(allowance)})
		}
	}
	if len(rows) > 0 {
		rows = append(rows, nil)
	}
	return paint.Table(rows) + strings.Join(r.Notes, "\n") + "\n"
}
