package question

import (
	"fmt"
	"strings"
	"testing"

	"apollobar/internal/document"
	"apollobar/internal/shop"
)

func costing(amount float64) document.Raw {
	return lampPage(lamp(fmt.Sprintf(`{"price":%v,"priceCurrency":"EUR"}`, amount)))
}

func TestDrops(t *testing.T) {
	follow(t, valid(t, "drops", "true"),
		step{costing(0), shop.ClassPlaceholder, ""},
		step{costing(300), notYet, "sets the price to beat, 300 EUR"},
		step{costing(350), notYet, "350 EUR is not lower than 300 EUR"},
		step{costing(320), notYet, ""},
		step{costing(0), shop.ClassPlaceholder, ""},
		step{lampPage(lamp(`{"price":200,"availability":"SoldOut"}`)), notYet, "but it is out of stock"},
		step{lampPage(lamp(`{"price":250,"priceCurrency":"GBP"}`)), Unsure, ""},
		step{costing(270), met, "Desk lamp: 270 EUR\nit was 300 EUR, and has dropped by 10%"},
		step{costing(280), notYet, ""},
		step{costing(270), notYet, ""},
		step{costing(269.99), met, "it was 270 EUR"},
	)
	follow(t, valid(t, "drops", "10 %"),
		step{costing(300), notYet, ""},
		step{costing(280), notYet, "but not by 10%"},
		step{costing(270), met, "it was 300 EUR"},
		step{costing(250), notYet, ""},
	)
	follow(t, valid(t, "drops", "$10", "select", "#p"),
		step{price(`Ships in 3 days`), causeNoNumber, ""},
		step{price(`$1.299`), causeAmbiguous, "decimal"},
		step{price(`$10–$20`), causeAmbiguous, "more than one price"},
		step{price(`$19.99`), notYet, ""},
		step{price(`$10.00`), notYet, ""},
		step{price(`$2/month`), Unsure, ""},
		step{price(`<s>$19.99</s> $9.99`), met, "it was $19.99"},
	)
	follow(t, valid(t, "drops", "true"), step{output("12\n"), notYet, ""}, step{output("9\n"), met, "9\nit was 12"})
}

func TestTheAmountOfADrop(t *testing.T) {
	fingerprint := func(amount string) string { return valid(t, "drops", amount).Fingerprint() }
	if fingerprint("10") == fingerprint("10%") || fingerprint("10") != fingerprint("$10.00") || fingerprint("yes") != fingerprint("true") {
		t.Error("the fingerprint does not follow the meaning")
	}
	for _, amount := range []string{"0", "-5", "100%", "a lot", "no"} {
		if _, err := typed(t, "drops", amount); err == nil || !strings.Contains(err.Error(), "such as 10% or 20") {
			t.Errorf("%s: got %v", amount, err)
		}
	}
}
