package render

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"apollobar/internal/process"
)

// quitGrace is how long a browser gets to tidy up before it is killed.
const quitGrace = 2 * time.Second

// instance is a running browser with a throwaway profile.
type instance struct {
	cmd     *process.Cmd
	kill    context.CancelFunc
	pipe    *pipe
	profile string
	stderr  tail
	started bool
	exit    error
}

func launch(program string, asked *url.URL) (p *instance, err error) {
	p = &instance{}
	if p.profile, err = os.MkdirTemp("", "apollo-bar-browser-"); err != nil {
		return nil, err
	}
	pipe, theirEnds, err := newPipe()
	if err != nil {
		os.Remove(p.profile)
		return nil, err
	}
	ctx, kill := context.WithCancel(context.Background())
	p.pipe, p.kill = pipe, kill
	p.cmd = process.Command(ctx, program, flags(p.profile, asked, os.Geteuid() == 0)...)
	p.cmd.ExtraFiles, p.cmd.Stderr, p.cmd.Scratch = theirEnds, &p.stderr, p.profile
	// These keep crash reports and caches out of the person's own folders.
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "BREAKPAD_DUMP_LOCATION"} {
		p.cmd.Env = append(p.cmd.Env, name+"="+filepath.Join(p.profile, name))
	}
	err = p.cmd.Start()
	p.started = err == nil
	for _, end := range theirEnds {
		end.Close()
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func flags(profile string, asked *url.URL, isRoot bool) []string {
	// Some services have no switch. This address is refused before any connection is made.
	const nowhere = "http://127.0.0.1:1/"
	flags := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + profile, "--no-startup-window",
		"--no-first-run", "--no-default-browser-check", "--use-mock-keychain", "--password-store=basic",
		"--window-size=1280,2000", "--mute-audio", "--disable-gpu", "--blink-settings=imagesEnabled=false",
		"--js-flags=--max-old-space-size=1024", "--deny-permission-prompts", "--block-new-web-contents",

		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
		"--disable-default-apps", "--disable-component-extensions-with-background-pages", "--disable-breakpad",
		"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--disable-field-trial-config", "--no-pings",
		"--gaia-url=" + nowhere, "--gcm-checkin-url=" + nowhere, "--component-updater=url-source=" + nowhere,
		"--disable-features=" + strings.Join([]string{
			"AutofillServerCommunication", "NetworkTimeServiceQuerying", "OptimizationHints", "Translate",
			"MediaRouter", "DialMediaRouteProvider", // would ask for access to the local network
			"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", // would ask for another address than the watch's
			"MacAppCodeSignClone", // would leave a copy of the app behind when killed
		}, ","),
	}
	if asked.Port() != "" {
		// Another port is another site, which must not get the watch's cookies.
		flags = append(flags, "--enable-features=EnablePortBoundCookies")
	}
	if isRoot {
		flags = append(flags, "--no-sandbox") // without which it refuses to start as root
	}
	return append(flags, proxyFlags(httpproxy.FromEnvironment())...)
}

// proxyFlags pass on the proxy variables, which a browser on macOS does not read.
func proxyFlags(config *httpproxy.Config) []string {
	var servers []string
	for _, proxy := range [][2]string{{"http", config.HTTPProxy}, {"https", config.HTTPSProxy}} {
		address := proxy[1]
		if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			servers = append(servers, proxy[0]+"="+strings.TrimSuffix(u.Scheme, "h")+"://"+u.Host)
		}
	}
	if len(servers) == 0 {
		return nil
	}
	var bypass []string
	for host := range strings.FieldsSeq(strings.ReplaceAll(config.NoProxy, ",", " ")) {
		bypass = append(bypass, host)
		if !strings.ContainsAny(host[:1], ".*[0123456789") {
			bypass = append(bypass, "."+host) // in NO_PROXY a name covers those under it
		}
	}
	return []string{"--proxy-server=" + strings.Join(servers, ";"), "--proxy-bypass-list=" + strings.Join(bypass, ";")}
}

// close returns when the browser's processes and files are gone.
func (p *instance) close() {
	defer p.kill()
	p.pipe.close() // the browser's cue to quit
	if p.started {
		defer time.AfterFunc(quitGrace, p.kill).Stop()
		p.exit = p.cmd.Wait()
	}
	// A killed browser leaves the folder of its socket, which is outside the profile.
	if socket, err := os.Readlink(filepath.Join(p.profile, "SingletonSocket")); err == nil {
		os.Remove(socket)
		os.Remove(filepath.Join(filepath.Dir(socket), "SingletonCookie"))
		os.Remove(filepath.Dir(socket))
	}
	os.RemoveAll(p.profile)
}

// lastWords say why a closed browser quit by itself.
func (p *instance) lastWords() string {
	var last string
	for line := range strings.Lines(strings.TrimSpace(string(p.stderr))) {
		if !strings.Contains(last, "FATAL") {
			last = line
		}
	}
	if _, message, ok := strings.Cut(last, "] "); ok {
		last = message
	}
	return cmp.Or(last, fmt.Sprint(cmp.Or[error](p.exit, &process.ExitError{})))
}

// tail is a writer that keeps the last few lines.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 8 << 10
	all := append(*t, p...)
	*t = all[max(0, len(all)-keep):]
	return len(p), nil
}
