package dashboard

import (
	"slices"
	"sync"
	"time"
)

const (
	// recentFor is how long what a form was shown may serve its later requests.
	recentFor  = 15 * time.Minute
	mostRecent = 8
)

// recent keeps the last few values for a while. The zero value is ready.
type recent[T any] struct {
	mu   sync.Mutex
	kept []*keptValue[T]
}

type keptValue[T any] struct {
	key   string
	value T
	at    time.Time
}

func (r *recent[T]) keep(key string, value T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = slices.DeleteFunc(r.kept, func(k *keptValue[T]) bool { return k.key == key })
	r.kept = slices.Delete(r.kept, 0, max(0, len(r.kept)+1-mostRecent))
	r.kept = append(r.kept, &keptValue[T]{key, value, time.Now().Round(0)}) // by the wall clock, which counts sleep
	time.AfterFunc(recentFor+time.Second, func() { r.find("") })
}

// find also drops what is too old, so that an idle agent holds no page.
func (r *recent[T]) find(key string) (value T, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = slices.DeleteFunc(r.kept, func(k *keptValue[T]) bool { return time.Since(k.at) > recentFor })
	if i := slices.IndexFunc(r.kept, func(k *keptValue[T]) bool { return k.key == key }); i >= 0 {
		return r.kept[i].value, true
	}
	return value, false
}
