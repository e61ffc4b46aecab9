package secret

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"

	"apollobar/internal/plain"
)

// shortest is the least that can be told from ordinary text. Hiding a value of
// 2 or "main" would change what a page says.
const shortest = 6

// remember notes the ways in which a server may repeat value.
func (v *Values) remember(value string) {
	if len(value) < shortest {
		return
	}
	quoted, _ := json.Marshal(value) // a string cannot fail
	inJSON := string(quoted[1 : len(quoted)-1])
	inPlainJSON := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)
	inQuery := url.QueryEscape(value)
	v.spellings = append(v.spellings,
		value, inJSON, inPlainJSON, strings.ReplaceAll(inPlainJSON, "/", `\/`),
		html.EscapeString(value), strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(value),
		inQuery, strings.ReplaceAll(inQuery, "+", "%20"), url.PathEscape(value), (&url.URL{Path: value}).EscapedPath(),
	)
	// Within Basic credentials, the base64 of a value depends on how much comes before it.
	for lead := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, lead), value...))
		v.spellings = append(v.spellings, encoded[(lead*8+5)/6:(lead+len(value))*8/6])
	}
	// The longest go first, since one may hold another.
	slices.SortFunc(v.spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	v.spellings = slices.Compact(v.spellings)
}

// Hide returns text without the values that were looked up.
func (v *Values) Hide(text string) string {
	for _, spelling := range v.spellings {
		text = strings.ReplaceAll(text, spelling, plain.Hidden)
	}
	return text
}

// HideBytes is Hide for a page. It returns data itself if there is nothing to hide.
func (v *Values) HideBytes(data []byte) []byte {
	for _, spelling := range v.spellings {
		if bytes.Contains(data, []byte(spelling)) {
			data = bytes.ReplaceAll(data, []byte(spelling), []byte(plain.Hidden))
		}
	}
	return data
}
