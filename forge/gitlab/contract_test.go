package gitlab_test

import (
	"testing"

	"github.com/forgewatch/forgewatch/forge/forgetest"
	"github.com/forgewatch/forgewatch/forge/gitlab"
)

func TestContract(t *testing.T) {
	old := forgetest.GitLabCE(t, "https://old.example.test")
	for _, field := range olderLacks {
		old.RemoveField(field)
	}
	for name, fake := range map[string]*forgetest.Forge{
		"gitlab.com": forgetest.GitLab(t, "https://gitlab.com"),
		"CE":         forgetest.GitLabCE(t, "http://git.example.test:8080/lab"),
		"older CE":   old,
	} {
		t.Run(name, func(t *testing.T) {
			stage, err := fake.Stage(gitlab.Provider())
			if err != nil {
				t.Fatal(err)
			}
			forgetest.Contract(t, stage, forgetest.Traits{OneCheck: true})
		})
	}
}
