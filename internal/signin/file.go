package signin

import (
	"context"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/internal/source/cookie"
	"apollobar/internal/system/home"
)

const (
	extension = ".json"
	// lockPatience is how long another process may keep a site to itself.
	lockPatience = 3 * time.Minute
)

var errUnreadable = errors.New("its file is damaged, or its key is not in this keychain")

// file is stored, and so are its contents: every later release must read them.
type file struct {
	// Key is the id of the key in the keychain.
	Key    string `json:"key"`
	Sealed []byte `json:"sealed"`
}

type contents struct {
	Cookies     []cookie.Cookie `json:"cookies"`
	HadHTTPOnly bool            `json:"had_http_only,omitempty"`
	// Personal are hashes of the pages that have offered to sign out.
	Personal []uint64 `json:"personal,omitempty"`
}

func (s Store) path(site cookie.Site) string {
	return filepath.Join(string(s), url.QueryEscape(string(site))+extension)
}

func (s Store) sites() (sites []string) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		name, isSite := strings.CutSuffix(entry.Name(), extension)
		if site, err := url.QueryUnescape(name); isSite && err == nil {
			sites = append(sites, site)
		}
	}
	return sites
}

func (s Store) read(site cookie.Site) (f file, _ error) {
	data, err := os.ReadFile(s.path(site))
	if err == nil && (json.Unmarshal(data, &f) != nil || secret.CheckName(f.Key) != nil) {
		return file{}, errUnreadable
	}
	return f, err
}

// open fails for a file that was made for another site.
func (f file) open(site cookie.Site, key cipher.AEAD) (c contents, _ error) {
	if data, err := key.Open(nil, nil, f.Sealed, []byte(site)); err != nil || json.Unmarshal(data, &c) != nil {
		return c, errUnreadable
	}
	return c, nil
}

func (s Store) write(site cookie.Site, id string, key cipher.AEAD, c contents) error {
	data, err := json.Marshal(c)
	if err == nil {
		data, err = json.Marshal(file{id, key.Seal(nil, nil, data, []byte(site))})
	}
	if err == nil {
		err = renameio.WriteFile(s.path(site), data, 0o600, renameio.WithTempDir(string(s)))
	}
	if err == nil {
		err = home.SyncFolder(string(s))
	}
	if err != nil {
		return fileError(site, err)
	}
	return nil
}

// turns has a *sync.Mutex for each lock file, so that only one of this process's checks polls it.
var turns sync.Map

func (s Store) lock(ctx context.Context, site cookie.Site) (unlock func(), _ error) {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return nil, fileError(site, err)
	}
	lock := flock.New(strings.TrimSuffix(s.path(site), extension) + ".lock")
	found, _ := turns.LoadOrStore(lock.Path(), new(sync.Mutex))
	turn := found.(*sync.Mutex)
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	turn.Lock()
	locked, err := lock.TryLock() // a long queue of our own is no reason to give up
	if !locked && err == nil {
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err == nil {
		return sync.OnceFunc(func() {
			_ = lock.Close() // which releases it whatever else fails
			turn.Unlock()
		}), nil
	}
	turn.Unlock()
	if ctx.Err() != nil {
		return nil, problem.Errorf(class, "another Apollo Bar process is using the sign-in to %s; let it finish, or end it", site)
	}
	return nil, fileError(site, err)
}
