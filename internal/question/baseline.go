package question

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
)

// Baseline is what a kind remembers from one check to the next. Its zero value means none yet.
// It is stored, so every later release must read these fields.
type Baseline struct {
	// Digest stands for the text of a changes watch. It alone tells whether there was a change.
	Digest string `json:"digest,omitempty" secret:"none"`
	// One of these two, by the size of the text, is kept for the diff.
	Text   string `json:"text,omitempty"`
	Packed string `json:"packed,omitempty" secret:"none"` // deflated, in base64
	// Sketch is what the first release kept of a long text. It is not read.
	Sketch string `json:"sketch,omitempty"`

	// Listed says that a new_item watch has had a clean check, if only of an empty feed.
	Listed bool `json:"listed,omitempty"`
	// Items holds the keys of the items seen, end to end, the latest first.
	Items string `json:"items,omitempty" secret:"none"`
	// Horizon is a Unix time before which items are old, although their keys have been dropped.
	Horizon int64 `json:"horizon,omitempty"`

	// State is any other kind's own value, as JSON.
	State string `json:"state,omitempty"`

	// Secrets is the stamp of those that the page may have repeated. Early releases masked them, and kept none.
	Secrets uint32 `json:"secrets,omitempty"`
	// Masked is the baseline of the page with those masked, as JSON and without its text, if that is another.
	Masked string `json:"masked,omitempty"`
}

// stateOf returns the value that baselineOf was given, or the zero one if there is none or it is damaged.
func stateOf[T any](b Baseline) (state T) {
	var read T
	if json.Unmarshal([]byte(b.State), &read) == nil {
		state = read
	}
	return state
}

// baselineOf keeps a kind's own value, which must be one that JSON can hold.
func baselineOf[T any](state T) Baseline {
	text, err := json.Marshal(state)
	if err != nil {
		panic(err)
	}
	return Baseline{State: string(text)}
}

// maxPlainText is the most bytes of text that a Baseline keeps as it is. Packing less would only cost time.
const maxPlainText = 64 << 10

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:18])
}

// textBaseline returns the baseline for a text with this digest.
func textBaseline(text, digest string) Baseline {
	if len(text) <= maxPlainText {
		return Baseline{Digest: digest, Text: strings.Clone(text)}
	}
	// Neither the level nor the buffer can fail.
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return Baseline{Digest: digest, Packed: base64.StdEncoding.EncodeToString(packed.Bytes())}
}

// RewritePacked lets package secret reach the text that is packed.
func (b *Baseline) RewritePacked(change func(string) string) {
	if text, kept := b.KeptText(); kept && b.Packed != "" {
		if changed := change(text); changed != text {
			repacked := textBaseline(changed, b.Digest)
			b.Text, b.Packed = repacked.Text, repacked.Packed
		}
	}
}

// KeptText returns the baseline's text, and false if that was not kept or is damaged.
func (b Baseline) KeptText() (string, bool) {
	if b.Packed == "" {
		return b.Text, b.Text != "" || b.Digest == digest("")
	}
	text, err := io.ReadAll(flate.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(b.Packed))))
	if err != nil {
		return "", false
	}
	return string(text), true
}

const firstCheck = "this first check sets the baseline that later ones are compared with"

// Lost is what to compare with when b is all that is left. To it, every item of a list is new.
func (b Baseline) Lost() Baseline { return Baseline{Digest: b.Digest, Listed: b.Digest == ""} }
