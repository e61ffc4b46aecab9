package date

import (
	"strings"
	"sync"
	"time"
)

// monthNames has a line for each of English, German, French, Spanish, Italian, Portuguese, Dutch, Polish (as a
// date has them), Swedish and Danish or Norwegian.
const monthNames = `january february march april may june july august september october november december
januar/jänner februar märz/mrz april mai juni juli august september oktober november dezember
janvier février mars avril mai juin juillet août septembre octobre novembre décembre
enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre
gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
januari februari maart/mrt april mei juni juli augustus september oktober november december
stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia
januari februari mars april maj juni juli augusti september oktober november december
januar februar marts/mars april maj/mai juni juli august september oktober november december/desember`

// months has each name, and its first three and four letters where those can only be one month.
var months = sync.OnceValue(func() map[string]time.Month {
	names := map[string]time.Month{}
	for line := range strings.Lines(monthNames) {
		for i, spellings := range strings.Fields(line) {
			for name := range strings.SplitSeq(spellings, "/") {
				letters := []rune(name)
				for _, form := range []string{name, string(letters[:3]), string(letters[:min(4, len(letters))])} {
					if known, taken := names[form]; !taken {
						names[form] = time.Month(i + 1)
					} else if known != time.Month(i+1) {
						names[form] = 0
					}
				}
			}
		}
	}
	// These are everyday words after a number, as in "4 out of 5".
	for _, word := range []string{"out", "set", "gen", "mag", "sie", "lip", "des", "list", "mart", "marc", "nove"} {
		delete(names, word)
	}
	return names
})

// Month is the one that a word names, in any case and any language that we know, or 0.
func Month(word string) time.Month {
	return months()[strings.ToLower(word)]
}

// isEnglish reports whether a month's name is, since only then may it come before its day.
func isEnglish(name string) bool {
	month := Month(name)
	return month != 0 && strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(name))
}

// EnglishMonth is a regular expression for a month's name, or its usual short form, with a capital.
func EnglishMonth() string {
	english, _, _ := strings.Cut(monthNames, "\n")
	forms := []string{"Sept"}
	for name := range strings.FieldsSeq(english) {
		name = strings.ToUpper(name[:1]) + name[1:]
		forms = append(forms, name, name[:3])
	}
	return "(?:" + strings.Join(forms, "|") + `)\b`
}
