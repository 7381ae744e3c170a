package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxSeconds is a week.
const maxSeconds = 7 * 24 * 60 * 60

func parseBoolean(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func parseSeconds(text string, least float64) (time.Duration, bool) {
	seconds, err := strconv.ParseFloat(text, 64)
	return time.Duration(seconds * float64(time.Second)), err == nil && seconds >= least && seconds <= maxSeconds
}

func wantSeconds(least float64) string {
	return fmt.Sprintf("must be a number of seconds from %g to %d, with no unit", least, maxSeconds)
}

func (n node) boolean() bool {
	value, ok := parseBoolean(n.text())
	if !ok {
		n.fail("must be true or false")
	}
	return value
}

func (n node) count() int {
	count, err := strconv.Atoi(n.text())
	if err != nil || count < 1 {
		n.fail("must be a whole number, at least 1")
	}
	return count
}

func secondsFrom(least float64) func(node) time.Duration {
	return func(n node) time.Duration {
		duration, ok := parseSeconds(n.text(), least)
		if !ok {
			n.fail(wantSeconds(least))
		}
		return duration
	}
}

func oneOf(choices ...string) func(node) string {
	return func(n node) string {
		choice := strings.ToLower(n.text())
		if !slices.Contains(choices, choice) {
			n.fail("must be one of " + strings.Join(choices, ", "))
		}
		return choice
	}
}
