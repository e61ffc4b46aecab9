package render

import (
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"apollobar/internal/mac/network"
)

// renderFlags start a browser that shows nothing and is driven over a pipe.
func renderFlags(asked *url.URL) []string {
	flags := []string{
		"--headless", "--remote-debugging-pipe", "--no-startup-window",
		"--window-size=1280,2000", "--mute-audio", "--disable-gpu", "--blink-settings=imagesEnabled=false",
		"--js-flags=--max-old-space-size=1024", "--deny-permission-prompts", "--block-new-web-contents",
		"--disable-extensions", "--disable-component-extensions-with-background-pages", "--gaia-url=" + nowhere,
	}
	if asked.Port() != "" {
		// Another port is another site, which must not get the watch's cookies.
		flags = append(flags, "--enable-features=EnablePortBoundCookies")
	}
	return flags
}

// Some services have no switch. This address is refused before any connection is made.
const nowhere = "http://127.0.0.1:1/"

// profileFlags keep a browser to a profile of ours, and from talking to its maker.
func profileFlags(profile string, isRoot bool) []string {
	flags := []string{
		"--user-data-dir=" + profile, "--no-first-run", "--no-default-browser-check", "--use-mock-keychain", "--password-store=basic",

		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps", "--disable-breakpad",
		"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--disable-field-trial-config", "--no-pings",
		"--gcm-checkin-url=" + nowhere, "--component-updater=url-source=" + nowhere,
		"--disable-features=" + strings.Join([]string{
			"AutofillServerCommunication", "NetworkTimeServiceQuerying", "OptimizationHints", "Translate",
			"MediaRouter", "DialMediaRouteProvider", // would ask for access to the local network
			"HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", // would ask for another address than the watch's
			"MacAppCodeSignClone", // would leave a copy of the app behind when killed
		}, ","),
	}
	if isRoot {
		flags = append(flags, "--no-sandbox") // without which it refuses to start as root
	}
	proxies := network.CurrentProxies()
	return append(flags, proxyFlags(&proxies.Config)...)
}

// proxyFlags give the browser the proxies that a fetch uses. On macOS it does not read the variables.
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
		if !strings.ContainsAny(host[:1], ".*[<0123456789") {
			bypass = append(bypass, "."+host) // in NO_PROXY a name covers those under it
		}
	}
	return []string{"--proxy-server=" + strings.Join(servers, ";"), "--proxy-bypass-list=" + strings.Join(bypass, ";")}
}
