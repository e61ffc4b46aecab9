package signin

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"slices"

	"github.com/cespare/xxhash/v2"

	"apollobar/internal/secret"
	"apollobar/internal/source/cookie"
	"apollobar/internal/source/fetch"
)

// Session is a sign-in in use. It is the only one of its site until Close, in any
// process, because a site that renews a cookie may refuse the old one from then on.
type Session struct {
	// Close lets the next check have its turn. The Jar must not be changed after it.
	Close func()

	jar  *cookie.Jar
	kept contents
	save func() error
}

// Open waits for its turn at the sign-in for u.
func (s Store) Open(ctx context.Context, u *url.URL) (*Session, error) {
	site := cookie.SiteOf(u)
	// The keychain is asked before the lock is taken, so that checks share one prompt and one wait.
	early, err := s.read(site)
	if err != nil {
		return nil, openError(u, err)
	}
	key, err := secret.Key(ctx, early.Key)
	if err != nil && !errors.Is(err, secret.ErrNotFound) {
		return nil, keychainError(site, err)
	}
	unlock, err := s.lock(ctx, site)
	if err != nil {
		return nil, err
	}
	f, err := s.read(site)
	if err == nil && f.Key != early.Key { // the person has signed in again meanwhile
		unlock()
		return s.Open(ctx, u)
	}
	var kept contents
	if err == nil {
		kept, err = f.open(site, key)
	}
	if err != nil {
		unlock()
		return nil, openError(u, err)
	}
	session := &Session{Close: unlock, kept: kept}
	session.save = func() error { return s.write(site, f.Key, key, session.kept) }
	session.jar = cookie.NewJar(site, kept.Cookies, func(cookies []cookie.Cookie) error {
		session.kept.Cookies = cookies
		return session.save()
	})
	return session, nil
}

// Jar is nil if s is.
func (s *Session) Jar() *cookie.Jar {
	if s == nil {
		return nil
	}
	return s.jar
}

// IsSpent reports whether the cookies that can stand for a person have all expired or been deleted.
// Where a site keeps some from its scripts, those are the ones.
func (s *Session) IsSpent() bool {
	left := s.jar.All()
	return len(left) == 0 || s.kept.HadHTTPOnly && !slices.ContainsFunc(left, isHTTPOnly)
}

// WasPersonal reports whether a page has offered to sign out since the sign-in. If it does now, that is noted.
func (s *Session) WasPersonal(page string, isNow bool) (bool, error) {
	hash := xxhash.Sum64String(page)
	if was := slices.Contains(s.kept.Personal, hash); was || !isNow {
		return was, nil
	}
	s.kept.Personal = append(s.kept.Personal, hash)
	return false, s.save()
}

func isHTTPOnly(c cookie.Cookie) bool { return c.HTTPOnly }

func openError(u *url.URL, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fetch.Errorf(fetch.SignedOutClass, "there is no sign-in to %s; sign in with: %s", u.Host, fetch.SignInCommand(u))
	case errors.Is(err, errUnreadable):
		return fetch.SignedOut(u, err.Error())
	}
	return fileError(cookie.SiteOf(u), err)
}
