// Package signin has a person sign in to a site in a browser window, and keeps that
// site's cookies for the checks, encrypted with a key in the keychain.
package signin

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/internal/source/cookie"
	"apollobar/internal/source/render"
	"apollobar/internal/system/home"
)

const class = "sign-in"

// Store is the folder of sign-ins, with a file for each site.
type Store string

// In returns the Store of a data folder.
func In(dir home.Dir) Store { return Store(dir.File("sign-ins")) }

// SignIn opens a window at address, as render.Window does, and keeps its site's cookies in place of any earlier ones.
func (s Store) SignIn(ctx context.Context, browser string, address *url.URL, done <-chan struct{}) error {
	site := cookie.SiteOf(address)
	// The keychain is tried first, so that nobody signs in for nothing.
	id, key, err := secret.NewKey(ctx)
	if err != nil {
		return keychainError(site, err)
	}
	unused := id
	defer func() {
		if unused != "" {
			_ = secret.RemoveKey(context.WithoutCancel(ctx), unused) // it opens nothing
		}
	}()
	cookies, err := render.Window(ctx, browser, address, done)
	if err != nil {
		return err
	}
	if cookies = slices.DeleteFunc(cookies, func(c cookie.Cookie) bool { return !site.Owns(c) }); len(cookies) == 0 {
		return problem.Errorf(class, "%s set no cookie, so nothing was kept; sign in before you finish, and give the address that the site has once you are in", site)
	}
	unlock, err := s.lock(ctx, site)
	if err != nil {
		return err
	}
	defer unlock()
	old, _ := s.read(site) // one that is damaged is replaced like any other
	if err := s.write(site, id, key, contents{Cookies: cookies, HadHTTPOnly: slices.ContainsFunc(cookies, isHTTPOnly)}); err != nil {
		return err
	}
	unused = old.Key
	return nil
}

// SignOut forgets a site's cookies, and the key that would open any copy of them.
func (s Store) SignOut(ctx context.Context, site cookie.Site) error {
	if _, err := os.Stat(s.path(site)); errors.Is(err, fs.ErrNotExist) {
		if sites := s.sites(); len(sites) > 0 {
			return problem.Errorf(class, "there is no sign-in to %s; name one of these: %s", site, strings.Join(sites, ", "))
		}
		return problem.Errorf(class, "there is no sign-in to %s, or to any other site", site)
	}
	unlock, err := s.lock(ctx, site)
	if err != nil {
		return err
	}
	defer unlock()
	old, _ := s.read(site) // one that is damaged names no key
	if err := os.Remove(s.path(site)); err != nil {
		return fileError(site, err)
	}
	if old.Key != "" && secret.RemoveKey(ctx, old.Key) != nil {
		return problem.Errorf(class, "the cookies of %s are deleted, but the keychain has kept their key; delete the item of Apollo Bar that ends in %s there", site, old.Key)
	}
	return nil
}

func keychainError(site cookie.Site, err error) error {
	if errors.Is(err, secret.ErrNoKeychain) {
		return problem.Errorf(secret.Class, "%v to hold the key of a sign-in; start a Secret Service such as gnome-keyring, or send a Cookie in {headers}", secret.ErrNoKeychain)
	}
	return problem.Errorf(secret.Class, "the keychain is locked, or refused the key of the sign-in to %s; unlock it, and allow access if it asks", site)
}

func fileError(site cookie.Site, err error) error {
	return problem.Errorf(class, "cannot keep the cookies of %s (%v); see that Apollo Bar's folder can be written to, and that the disk has room", site, problem.WithoutPath(err))
}
