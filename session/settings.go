package session

import (
	"time"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session/internal/feedback"
	"github.com/forgewatch/forgewatch/session/policy"
)

const (
	// busyPoll is the longest interval while CI or a bot's review runs.
	busyPoll = 30 * time.Second
	// fastestOptionPoll bounds what a checkout, which may be a stranger's, can ask for.
	fastestOptionPoll = 15 * time.Second
)

// Settings are the user's choices. docs/configuration.md explains each.
type Settings struct {
	ReviewStatus bool
	Poll         time.Duration
	Sites        []forge.Site

	NotifyHumanReviews     bool
	NotifyAutomatedReviews bool
	NotifyCI               bool
	NotifyConflicts        bool

	ResumeSession bool
	Quiet         time.Duration
	Retry         time.Duration
	MaxWakes      int

	// AuthorizedUsers is nil for people with write access, and empty for nobody.
	AuthorizedUsers []string
	ReviewBots      []string
	// OwnComments is "prefixed", "all" or "none".
	OwnComments string

	// Writes is empty unless agents may write to forges.
	Writes policy.Policy
	Tasks  TaskSettings
}

// TaskSettings say where task files are. With no Dir there are none.
type TaskSettings struct {
	// Dir is absolute.
	Dir   string
	Vault string
	// Humans are the assignees that are not agents.
	Humans []string
}

// DefaultSettings returns the settings of a user who has chosen nothing.
func DefaultSettings() Settings {
	return Settings{
		ReviewStatus:           true,
		Poll:                   2 * time.Minute,
		NotifyHumanReviews:     true,
		NotifyAutomatedReviews: true,
		NotifyCI:               true,
		NotifyConflicts:        true,
		ResumeSession:          true,
		Quiet:                  5 * time.Minute,
		Retry:                  10 * time.Minute,
		MaxWakes:               3,
		OwnComments:            "prefixed",
	}
}

// Options are a host's settings for one directory. They can turn things off
// but not on, and the zero value changes nothing.
type Options struct {
	NoReviewStatus     bool          `json:"noReviewStatus,omitempty"`
	NoResume           bool          `json:"noResume,omitempty"`
	NoHumanReviews     bool          `json:"noHumanReviews,omitempty"`
	NoAutomatedReviews bool          `json:"noAutomatedReviews,omitempty"`
	NoCI               bool          `json:"noCI,omitempty"`
	NoConflicts        bool          `json:"noConflicts,omitempty"`
	Poll               time.Duration `json:"poll,omitempty"`
	Hints              forge.Hints   `json:"hints,omitempty"`
}

// with returns the settings in force in a directory with those options.
func (s Settings) with(o Options) Settings {
	s.ReviewStatus = s.ReviewStatus && !o.NoReviewStatus
	s.ResumeSession = s.ResumeSession && !o.NoResume
	s.NotifyHumanReviews = s.ReviewStatus && s.NotifyHumanReviews && !o.NoHumanReviews
	s.NotifyAutomatedReviews = s.ReviewStatus && s.NotifyAutomatedReviews && !o.NoAutomatedReviews
	s.NotifyCI = s.ReviewStatus && s.NotifyCI && !o.NoCI
	s.NotifyConflicts = s.ReviewStatus && s.NotifyConflicts && !o.NoConflicts
	if o.Poll > 0 {
		s.Poll = max(o.Poll, fastestOptionPoll)
	}
	return s
}

func (s Settings) readsComments() bool { return s.NotifyHumanReviews || s.NotifyAutomatedReviews }

func (s Settings) notifies() bool { return s.readsComments() || s.NotifyCI || s.NotifyConflicts }

func (s Settings) kindsOff() map[feedback.Kind]bool {
	return map[feedback.Kind]bool{
		feedback.HumanComment: !s.NotifyHumanReviews,
		feedback.BotComment:   !s.NotifyAutomatedReviews,
		feedback.FailedCheck:  !s.NotifyCI,
		feedback.Conflict:     !s.NotifyConflicts,
	}
}

func (s Settings) gate() feedback.Gate {
	return feedback.Gate{AuthorizedUsers: s.AuthorizedUsers, ReviewBots: s.ReviewBots, OwnComments: s.OwnComments}
}
