package schedule

import (
	"flag"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestAgendaAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var agenda Agenda[int]
		model := map[int]time.Time{}
		keys, seconds := rapid.IntRange(0, 9), rapid.IntRange(0, 20)
		t.Repeat(map[string]func(*rapid.T){
			"set": func(t *rapid.T) {
				key := keys.Draw(t, "key")
				model[key] = at(seconds.Draw(t, "second"))
				agenda.Set(key, model[key])
			},
			"remove": func(t *rapid.T) {
				key := keys.Draw(t, "key")
				delete(model, key)
				agenda.Set(key, time.Time{})
			},
			"take": func(t *rapid.T) {
				now := at(seconds.Draw(t, "now"))
				for _, key := range agenda.TakeDue(now) {
					if deadline, ok := model[key]; !ok || deadline.After(now) {
						t.Fatalf("key %d is not due", key)
					}
					delete(model, key)
				}
				if next := agenda.Next(); !next.IsZero() && !next.After(now) {
					t.Fatalf("a key that was due at %v is left", next)
				}
			},
			"": func(t *rapid.T) {
				if want := Earliest(slices.Collect(maps.Values(model))...); !agenda.Next().Equal(want) {
					t.Fatalf("next is %v, want %v", agenda.Next(), want)
				}
			},
		})
	})
}
