package model

import (
	"encoding/base64"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// maxPast is how many keys are kept of what is no longer in the text, since a
// banner rotates and a search drops an item for a while.
const maxPast = 2048

// Memory is what one Ask leaves for the next. It holds hashes in place of the text.
// It is stored, so every later release must read it and make the same keys.
type Memory struct {
	// Question and Reader stand for the question and the model that the rest is about.
	Question string `json:"question,omitempty"`
	Reader   string `json:"reader,omitempty"`
	// Read has the keys of the passages that proved nothing, the latest first.
	Read string `json:"read,omitempty"`
	// Told has the key and the words of each passage of a page that was a proof, and
	// ToldItems the keys of the items that held one.
	Told      string `json:"told,omitempty"`
	ToldItems string `json:"told_items,omitempty"`
	// Why is that of the last answer.
	Why string `json:"why,omitempty"`
	// Calls is how many calls the question has cost.
	Calls int `json:"calls,omitempty"`
}

// about returns what of m still holds. Another model reads everything afresh, but tells nothing again.
func (m Memory) about(question string, s Settings) Memory {
	asked, reader := encode(keyOf(question)), encode(keyOf(s.Name, s.Run))
	switch {
	case m.Question != asked:
		return Memory{Question: asked, Reader: reader}
	case m.Reader != reader:
		return Memory{Question: asked, Reader: reader, Told: m.Told, ToldItems: m.ToldItems, Calls: m.Calls}
	}
	return m
}

// key is a hash of some text.
type key uint64

func keyOf(texts ...string) key {
	var k key
	for _, text := range texts {
		k = k.with(key(xxhash.Sum64String(text)))
	}
	return k
}

func (k key) with(next key) key {
	var both [16]byte
	binary.BigEndian.PutUint64(both[:], uint64(k))
	binary.BigEndian.PutUint64(both[8:], uint64(next))
	return key(xxhash.Sum64(both[:]))
}

func encode(keys ...key) string {
	var data []byte
	for _, k := range keys {
		data = binary.BigEndian.AppendUint64(data, uint64(k))
	}
	return base64.RawStdEncoding.EncodeToString(data)
}

// decode drops what is damaged, which is then only read again.
func decode(text string) []key {
	data, _ := base64.RawStdEncoding.DecodeString(text)
	var keys []key
	for ; len(data) >= 8; data = data[8:] {
		keys = append(keys, key(binary.BigEndian.Uint64(data)))
	}
	return keys
}

// keySet is a set that knows in which order it was filled.
type keySet struct {
	has   map[key]bool
	order []key // the latest last
}

func newKeySet(stored string) *keySet {
	s := &keySet{has: map[key]bool{}}
	for _, k := range slices.Backward(decode(stored)) {
		s.add(k)
	}
	return s
}

func (s *keySet) add(k key) {
	if !s.has[k] {
		s.has[k], s.order = true, append(s.order, k)
	}
}

// encode keeps every key that is current, and the latest of the others.
func (s *keySet) encode(current map[key]bool) string {
	var kept []key
	past := 0
	for _, k := range slices.Backward(s.order) {
		if !current[k] {
			past++
		}
		if s.has[k] && (current[k] || past <= maxPast) {
			kept = append(kept, k)
		}
	}
	return encode(kept...)
}
