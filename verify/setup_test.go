package verify_test

import (
	"strings"

	"github.com/replay/replay/verify"
	"github.com/replay/replay/world"
)

type failer interface {
	Helper()
	Fatal(...any)
}

func mustSubject(t failer, factory world.Factory, s verify.Scenario) *verify.Subject {
	t.Helper()
	subject, err := verify.New(factory, s)
	if err != nil {
		t.Fatal(err)
	}
	return subject
}

func isEmpty(err error) bool { return err != nil && strings.Contains(err.Error(), "ran no tick") }
