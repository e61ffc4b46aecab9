package process

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// supervised are the folders given to Supervise. Children are recorded in the last.
var supervised struct {
	sync.RWMutex
	folders []string
}

// facts is what a record's lines add up to.
type facts struct {
	Owner   ID     `json:"owner,omitzero"`
	Scratch string `json:"scratch,omitempty"`
	Leader  ID     `json:"leader,omitzero"`
}

// record is a file, named by a child's mark, that exists while the child runs. It is
// not synced, since no child survives a power cut, and a child runs even without one.
type record struct{ file *os.File }

var self = sync.OnceValue(func() ID {
	id, _, _ := Find(os.Getpid())
	return id
})

// Supervise ends the children that killed processes recorded in folder, and removes
// their scratch folders. Until stop is called, it records this process's children there.
func Supervise(folder string) (stop func()) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		clearLeftover(filepath.Join(folder, file.Name()))
	}
	supervised.Lock()
	defer supervised.Unlock()
	supervised.folders = append(supervised.folders, folder)
	return sync.OnceFunc(func() {
		supervised.Lock()
		defer supervised.Unlock()
		i := slices.Index(supervised.folders, folder)
		supervised.folders = slices.Delete(supervised.folders, i, i+1)
		_ = syscall.Rmdir(folder)
	})
}

func clearLeftover(path string) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	var f facts
	lines := json.NewDecoder(file)
	for err == nil {
		err = lines.Decode(&f)
	}
	if f.Owner.Running() {
		return
	}
	family{f.Leader, filepath.Base(path)}.kill()
	if strings.HasPrefix(filepath.Base(f.Scratch), "apollo-bar-") {
		os.RemoveAll(f.Scratch)
	}
	os.Remove(path)
}

func newRecord(mark, scratch string) record {
	supervised.RLock()
	defer supervised.RUnlock()
	if len(supervised.folders) == 0 {
		return record{}
	}
	folder := supervised.folders[len(supervised.folders)-1]
	_ = os.Mkdir(folder, 0o700)
	file, _ := os.OpenFile(filepath.Join(folder, mark), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	r := record{file}
	r.write(facts{Owner: self(), Scratch: scratch})
	return r
}

func (r record) write(f facts) {
	if r.file != nil {
		_ = json.NewEncoder(r.file).Encode(f)
	}
}

func (r record) remove() {
	if r.file != nil {
		r.file.Close()
		os.Remove(r.file.Name())
	}
}
