package document

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func TestEncodings(t *testing.T) {
	encode := func(e encoding.Encoding, text string) string {
		encoded, err := e.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, c := range map[string]struct {
		raw  Raw
		want string
	}{
		"header":             {served("text/html; charset=ISO-8859-1", "<p>\xc9puis\xe9"), "Épuisé"},
		"undeclared UTF-8":   {served("text/html", "<p>Épuisé"), "Épuisé"},
		"late UTF-8 in text": {served("text/plain", padding+"Épuisé"), "Épuisé"},
		"late UTF-8 in XML":  {served("text/xml", `<?xml version="1.0"?>`+padding+"<a>Épuisé</a>"), "Épuisé"},
		"header over XML's":  {served("text/xml; charset=utf-8", `<?xml version="1.0" encoding="latin1"?><a>Épuisé</a>`), "Épuisé"},
		"meta":               {served("text/html", encode(japanese.ShiftJIS, "<meta charset=shift_jis><p>売り切れ")), "売り切れ"},
		"late meta":          {served("text/html", encode(japanese.EUCJP, padding+"<meta charset=euc-jp><p>売り切れ")), "売り切れ"},
		"late pragma":        {served("text/html", padding+`<META http-equiv="Content-Type" content="text/html; charset=UTF-8"><p>Épuisé`), "Épuisé"},
		"meta in a script":   {served("text/html", padding+"<script>'<meta charset=koi8-r>'</script><p>Épuisé"), "Épuisé"},
		"seven bits":         {served("text/html; charset=iso-2022-jp", encode(japanese.ISO2022JP, "<p>売り切れ")), "売り切れ"},
		"XML declaration":    {served("text/xml", encode(charmap.Windows1251, `<?xml version="1.0" encoding="windows-1251"?><a>Нет</a>`)), "Нет"},
		"UTF-16 page":        {served("text/html; charset=utf-8", encode(utf16, "<p>Épuisé")), "Épuisé"},
		"UTF-16 output":      {output(encode(utf16, "Épuisé\r\n")), "Épuisé"},
	} {
		if got, err := textOf(t, c.raw); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}
