package question

import "testing"

func TestAPickedPartIsNamedByItsWords(t *testing.T) {
	for expression, want := range map[string]string{
		`//h2[normalize-space()='Swimming pool']/ancestor::section[1]`:                                   `by "Swimming pool"`,
		`//p[starts-with(normalize-space(),"Ben's (")]`:                                                  `by "Ben's"`,
		`//tr[td[normalize-space()='Adult']]/td[count(//th[normalize-space()='Price']/preceding::th)+1]`: `by "Adult" and "Price"`,
		`//package/@version`: `at "//package/@version"`,
	} {
		if got := placeOf(expression); got != want {
			t.Errorf("%s is %s, want %s", expression, got, want)
		}
	}
}
