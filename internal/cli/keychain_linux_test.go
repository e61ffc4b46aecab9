package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"apollobar/internal/fake/secrettest"
)

// TestKeychainScripts gives each script a Secret Service of its own, and the command lock-keychain.
func TestKeychainScripts(t *testing.T) {
	type key struct{}
	secrettest.Need(t)
	params := scriptParams("testdata/keychain")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		keychain := secrettest.Start(t)
		env.Values[key{}] = keychain
		defer env.Setenv(secrettest.BusVariable, keychain.Address)
		return setup(env)
	}
	params.Cmds["lock-keychain"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Value(key{}).(*secrettest.Keychain).Lock()
	}
	testscript.Run(t, params)
}
