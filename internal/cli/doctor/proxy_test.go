package doctor

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"apollobar/internal/fake/networktest"
)

func TestTheProxyInUseIsNamed(t *testing.T) {
	m := newMachine(t)
	networktest.Mac(t, "<dictionary> {\n  HTTPSEnable : 1\n  HTTPSPort : 3128\n  HTTPSProxy : office.example\n  ProxyAutoConfigEnable : 1\n}\n")
	lines := m.examine()
	want(t, lines, "proxy", OK, "https through office.example:3128, from System Settings")
	want(t, lines, "proxy", Note, "a PAC file is not read")

	m.must(os.Remove(networktest.Mac(t, "")))
	want(t, m.examine(), "proxy", Note, "scutil --proxy failed")

	t.Setenv("HTTP_PROXY", "me:hunter2@mine.example:8080")
	lines = m.examine()
	want(t, lines, "proxy", OK, "http through mine.example:8080, from the proxy variables")
	if strings.Contains(fmt.Sprint(lines), "hunter2") {
		t.Errorf("the password is in %v", lines)
	}
}
