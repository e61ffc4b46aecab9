package secret

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
)

// It takes only the three commands as they should be written, and keeps one secret.
const securityStandIn = `#!/bin/bash
cd "${0%/*}"
test -e locked && exit 36
IFS='|'
case "$*" in
'find-generic-password|-s|Apollo Bar|-a|gh|-w') cat kept || exit 44 ;;
'delete-generic-password|-s|Apollo Bar|-a|gh') rm kept || exit 44 ;;
-i)
	read -r line && test ${#line} -lt 4096 || exit 2
	value=${line#"add-generic-password -U -s 'Apollo Bar' -a gh -w "}
	case $value in *[!A-Za-z0-9+/=:-]*) exit 2 ;; esac
	echo "$value" >kept ;;
*) exit 2 ;;
esac
`

func TestTheKeychainOfAMac(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	write("security", securityStandIn)
	mac := security(filepath.Join(dir, "security")).store()
	for _, want := range []string{`it's "é" $HOME`, strings.Repeat("x", MaxBytes)} {
		err := mac.Set(service, "gh", want)
		if got, getErr := mac.Get(service, "gh"); got != want || err != nil {
			t.Errorf("got %q, %v, %v", got, err, getErr)
		}
	}
	write("kept", "from Keychain Access\n")
	if got, err := mac.Get(service, "gh"); got != "from Keychain Access" {
		t.Errorf("got %q, %v", got, err)
	}
	if first, second := mac.Delete(service, "gh"), mac.Delete(service, "gh"); first != nil || !errors.Is(second, keyring.ErrNotFound) {
		t.Errorf("deleting twice gave %v and %v", first, second)
	}
	_, err := mac.Get(service, "gh")
	expectProblem(t, explain("gh", err), "there is no secret named gh")
	write("locked", "")
	_, err = mac.Get(service, "gh")
	expectProblem(t, explain("gh", err), "unlock it")
}
