package question

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"apollobar/internal/document"
	"apollobar/internal/files/setting"
	"apollobar/internal/problem"
	"apollobar/internal/source/fetch"
	"apollobar/internal/source/render"
)

// renderPatience is how long a page that never goes quiet gets to fill itself in.
const renderPatience = 10 * time.Second

var urlSource = &Source{
	Kind: Kind{
		advise: adviseOnRequest, fits: fitsRequest,
		Key: setting.Key{
			Name: "url", Help: "the http or https `address` to read", Example: "https://example.com/page", Label: "Address",
			Check: checkURL,
		},
		Options: []*setting.Key{
			{Name: "headers", Help: "a request header, as `'Name: value'`; may be repeated", Takes: setting.Headers, Example: "Accept-Language: de", Incidental: true},
			{
				Name: "render", Help: "read the page through an installed Chrome", Takes: setting.Switch, Incidental: true,
				Label: "Render in Chrome", Hint: "For a page that scripts fill in.", Rare: true,
			},
			signedInKey, bodyKey, methodKey,
		},
	},
	subject: subject{"the page", "the price"},
	plan:    planPage,
	get:     getPage,
}

func (q Question) headers() http.Header {
	headers, _ := setting.ParseHeaders(q.List("headers")) // a watch with a bad one is invalid
	return headers
}

func planPage(q Question) Plan {
	plan := Plan{Work: Network}
	address, _, _ := strings.Cut(q.URL(), "#")
	if q.Rendered() {
		plan.Work, address = Browser, q.URL() // scripts read the fragment
	}
	if u, err := url.Parse(q.URL()); err == nil {
		plan.Lane = strings.ToLower(u.Host)
	}
	plan.Share = fmt.Sprintf("%s %q %s %q %v", address, q.headers(), q.method(), q.Get(bodyKey.Name), q.SignedIn())
	return plan
}

func getPage(ctx context.Context, q Question, v *Visit) (*Reply, error) {
	asked, err := url.Parse(q.URL())
	if err != nil {
		return nil, problem.Errorf("address", "url is not a web address; copy it from a browser").WithKey("url")
	}
	req := fetch.Request{
		URL: asked, Method: q.method(), Body: q.Get(bodyKey.Name), Header: q.headers(),
		StartOnly: v.StartOnly, Validators: v.Validators, Secrets: v.Secrets, Jar: v.Session.Jar(),
	}
	get := v.Client.Get
	if q.Rendered() {
		get = render.Browser{Path: v.Browser, Agent: v.Agent, Patience: min(renderPatience, v.Timeout/3)}.Get
	}
	got, err := get(ctx, req, v.Body, v.Progress)
	switch {
	case ctx.Err() != nil && (err != nil || got.BodyErr != nil):
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	}
	if err := fetch.Portal(asked, got); err != nil {
		return nil, err
	}

	signedIn := req.MaySend(got.URL) && req.OwnHeader().Get("Authorization")+req.OwnHeader().Get("Cookie") != ""
	address := *got.URL
	address.User = nil // links are resolved against it, and end up in messages
	raw := document.Raw{Body: v.Body.Bytes(), ContentType: got.Header.Get("Content-Type"), URL: address.String(), Rendered: q.Rendered()}
	r := &Reply{fetched: &fetched{got, asked, raw, signedIn}, Raw: raw, Unchanged: got.Unchanged, secrets: req.Jar.Secrets(v.Secrets)}
	if v.Session != nil {
		if err := r.fetched.stillSignedIn(ctx, v.Session, fmt.Sprint(q.Plan().Share, v.StartOnly)); err != nil {
			return nil, err
		}
	}
	if got.OK() && !v.StartOnly {
		digest := xxhash.New()
		fmt.Fprintf(digest, "%s\n%s\n", got.URL, raw.ContentType)
		_, _ = digest.Write(raw.Body) // which never fails
		r.Hash = strconv.FormatUint(digest.Sum64(), 36)
	}
	if !q.Rendered() { // scripts can change a page while its file stays the same
		r.Validators = got.Validators()
		client := v.Client
		r.sheets = func(ctx context.Context, links []string) map[string]string {
			return client.Sheets(ctx, req, &address, links)
		}
	}
	return r, nil
}

// CheckAddress refuses what is not a web address. It never quotes the address, which may hold a password.
func CheckAddress(key, address string) *problem.Problem {
	if address == "" {
		return nil
	}
	u, err := url.Parse(address)
	scheme, _, hasScheme := strings.Cut(address, "://")
	switch {
	case !hasScheme || !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https"):
		return problem.Of(key, "%s is not an http or https address; start it with https://", key)
	case strings.ContainsFunc(address, unicode.IsSpace):
		return problem.Of(key, "%s holds a space or a line break; delete it, or write a space as %%20", key)
	case err != nil || u.Hostname() == "":
		return problem.Of(key, "%s is not a well-formed address; check its host and port, and write a %% sign as %%25", key)
	}
	if port := u.Port(); port != "" {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return problem.Of(key, "the port in %s is above 65535; correct it", key)
		}
	}
	return nil
}
