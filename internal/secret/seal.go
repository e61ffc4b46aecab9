package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"apollobar/internal/plain"
)

// sealMark is stored, so every later release must open it.
var sealMark = plain.Pattern(plain.Hidden + `\{[\w-]{38,}\}`)

// seal hides the values in a text that a later check compares with a page. Each is
// encrypted with itself as the key, so only who has the value can put it back.
func (v *Values) seal(text string) string {
	var sealed strings.Builder
	end := 0
	for _, mark := range append(sealMark().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		sealed.WriteString(v.replace(text[end:mark[0]], shortestInAWord, markOf))
		sealed.WriteString(text[mark[0]:mark[1]])
		end = mark[1]
	}
	return sealed.String()
}

// markOf is always the same for the same text, so that an unchanged page is not stored again.
func markOf(found, value string) string {
	aead := cipherOf(value)
	nonce := keyed(value, "nonce "+found)[:aead.NonceSize()]
	return plain.Hidden + "{" + base64.RawURLEncoding.EncodeToString(aead.Seal(nonce, nonce, []byte(found), nil)) + "}"
}

// open undoes seal. A value that has since been replaced stays hidden.
func (v *Values) open(text string) string {
	if !strings.Contains(text, plain.Hidden+"{") {
		return text
	}
	ciphers := map[string]cipher.AEAD{}
	for _, e := range v.known() {
		if ciphers[e.value] == nil {
			ciphers[e.value] = cipherOf(e.value)
		}
	}
	return sealMark().ReplaceAllStringFunc(text, func(mark string) string {
		sealed, err := base64.RawURLEncoding.DecodeString(mark[len(plain.Hidden+"{") : len(mark)-1])
		if err != nil {
			return mark
		}
		for _, aead := range ciphers {
			if found, err := aead.Open(nil, sealed[:aead.NonceSize()], sealed[aead.NonceSize():], nil); err == nil {
				return string(found)
			}
		}
		return plain.Hidden
	})
}

func cipherOf(value string) cipher.AEAD {
	// Neither can fail with a key of this size.
	block, _ := aes.NewCipher(keyed(value, "key"))
	aead, _ := cipher.NewGCM(block)
	return aead
}

func keyed(value, text string) []byte {
	mac := hmac.New(sha256.New, []byte(value))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}
