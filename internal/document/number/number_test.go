package number

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func readings(t testing.TB, text, decimal string) []float64 {
	t.Helper()
	figures, err := Read(strings.ReplaceAll(text, "|", seam), decimal)
	if err != nil {
		t.Fatal(err)
	}
	var all []float64
	for _, f := range figures {
		all = append(all, f.Readings...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// In these, | is a seam.
var examples = map[string][]float64{
	"1,299.99": {1299.99}, "1.299,00": {1299}, "1 299": {1299}, "1\u202f299,5": {1299.5}, "1'299.–": {1299}, "CHF 1’299.50": {1299.5},
	"1,29,999": {129999}, "₹12,34,567.50": {1234567.5}, "1.234.567": {1234567}, "299,-": {299}, "1.299,- €": {1299}, "1 299:-": {1299},
	"12,5": {12.5}, "0.125": {0.125}, "1234.567": {1234.567}, "3.14159": {3.14159}, ".5": {0.5}, "$.99": {0.99}, "007": {7}, "It is 299.": {299},
	"١٬٢٩٩٫٥٠": {1299.5}, "۱۲۹": {129}, "१२९": {129}, "￥１，２９９": {1299}, "12€99": {12.99}, "1 299€99": {1299.99}, "$19⁹⁹": {19.99}, "99¢": {0.99},
	"Rs.299": {299}, "Rs. 1,299/-": {1299}, "USD299": {299}, "US$1,299": {1299}, "R$ 1.299": {1299}, "R1 299": {1299}, "1,299円(税込)": {1299},
	"1.299 €": {1299}, "€1,299": {1299}, "Rp 129.000": {129000}, "1.299 kr.": {1299}, "$1,299/mo": {1299}, "1 299 руб.": {1299},

	"1.299": {1.299, 1299}, "1,299": {1.299, 1299}, "$3.499": {3.499, 3499}, "1,799 €": {1.799, 1799}, "1.799 €/l": {1.799, 1799}, "KWD 1.250": {1.25, 1250},

	"-5": {-5}, "−5,5 °C": {-5.5}, "-$12.50": {-12.5}, "$-12.50": {-12.5}, "Balance: -3": {-3}, "temp=-3": {-3}, "Boots - $299": {299}, "Boots-$299": {299},
	"EUR -5": {-5}, "-0": {0}, "3\n-4": {-4, 3}, "--5": {5},
	"1.2k": {1200}, "12K stars": {12000}, "$1.5M": {1.5e6}, "£2m": {2e6}, "5m": {5}, "1,2 Mio. €": {1.2e6}, "3.5万円": {35000}, "₹2 lakh": {2e5},
	"1.5e3": {1500}, "2e-05": {2e-5}, "5kg": {5}, "12 km": {12}, "1.1k": {1100},

	"1万2800円": {12800}, "¥1万2,800": {12800}, "1億2000万円": {1.2e8}, "2千5百万": {2.5e7}, "1.1万": {11000}, "12만 9000원": {129000}, "12만9천원": {129000},
	"3억 5,000만": {3.5e8}, "1万 5件": {5, 10000}, "15 тыс. руб.": {15000}, "1,5 млн ₽": {1.5e6}, "1,2 tys. zł": {1200}, "Rp 1,5 jt": {1.5e6},
	"2,5 triệu đ": {2.5e6}, "₹1.5 L": {150000}, "₹ 45 Lac": {4.5e6}, "1.5 L": {1.5}, "1,2 M€": {1.2e6}, "$25 M": {25}, "R$ 450 mil": {450e3, 450e6},
	"$ 1 , 299 .99": {1299.99}, "$1, 299.00": {1, 1299}, "1. 299 €": {1, 299, 1299}, "1|299 €": {1, 299, 1299}, "$1\ufffd299": {1, 1299},
	"1、299円": {1299}, "$299, 100 sold": {299}, "$299 $50 savings": {299}, "$299 Earn $15 in rewards": {299},

	"$10–$20": {10, 20}, "10-20 €": {10, 20}, "$10 -20": {10, 20}, "10 € -20 €": {10, 20}, "$10 to 20": {10, 20}, "$299 / €279": {279, 299}, "299 € 349 €": {299, 349},
	"149:90 kr": {149.9}, "£12·99": {12.99}, "$299, save $5-$10": {299}, "$299 - $10 off": {299}, "$299 ($5 to $10 off)": {299},
	"From $299": {299}, "$299 Save 20%": {299}, "299 (-20%)": {299}, "299 20% off": {299}, "$299, save $50": {299}, "$50 off: $299": {299},
	"$299 + $5 shipping": {299}, "$299 Shipping: $5": {299}, "$299 Free delivery on orders over $35": {299}, "$299 (-$50)": {299},
	"Was $349 Now $299": {299}, "299 € statt 349 €": {299}, "Regular price $299": {299}, "Regular price $299, wrap $5": {5, 299},
	"$299 or $25/month": {299}, "$299 or 4 payments of $74.75": {299}, "2,99 € (5,98 €/kg)": {2.99, 5.98}, "$29/mo, setup $5": {5, 29},
	"2 for $5": {5}, "Qty 2 $299": {299}, "299€ 5 left": {299}, "Qty 2 € 299": {2, 299}, "$0.00 $299": {299}, "$299 4.5 stars": {299},
	"4.5 out of 5": {4.5}, "3/10": {3}, "5 seats, 12 waiting": {5, 12}, "A15 chip: 299": {299}, "COVID-19 cases: 7": {7},
	"42 on 2027-05-04 at 09:30": {42}, "May 4, 2027: 12": {12}, "4 May 2027: 12": {12}, "$19 May 4": {19}, "12 on 4.5.2027": {12}, "v1.2.3": nil, "10.0.0.1": nil,
	"199 €* (99,50 €* / 1 Stück)": {199}, "199 zł\nNajniższa cena z 30 dni przed obniżką: 189 zł": {199},
	"1\t299": {1, 299}, "5 100%": {5, 100}, "none": nil,

	"$12|99": {12.99, 1299}, "$1|299": {1, 1299}, "299|349": {299, 349, 299349}, "19,|99|€": {19.99}, "$19 99": {19, 19.99}, "12 € 99": {12, 12.99, 99},
	"$299|5 reviews": {299, 2995}, "1,|2|9|9|.|5": {1299.5}, "Free shipping\n$299": {299}, "12€ 20% off": {12}, "12€|15€": {12, 15},
}

func TestRead(t *testing.T) {
	for text, want := range examples {
		if got := readings(t, text, ""); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestDecimalSettlesOnlyWhatIsAmbiguous(t *testing.T) {
	for _, c := range []struct {
		text, decimal string
		want          float64
	}{
		{"1.299", ".", 1.299}, {"1.299", ",", 1299}, {"1,299", ",", 1.299}, {"1,299", ".", 1299},
		{"€1,799", ",", 1.799}, {"12.99", ",", 12.99}, {"1.299,50", ".", 1299.5},
	} {
		if got := readings(t, c.text, c.decimal); !slices.Equal(got, []float64{c.want}) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAnyPriceInAnyFormat(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		cents := rapid.IntRange(1, 99_999_999_999).Draw(rt, "cents")
		marks := rapid.SampledFrom([][2]string{{",", "."}, {".", ","}, {" ", ","}, {"\u00a0", "."}, {"'", "."}, {"", "."}, {"", ","}}).Draw(rt, "marks")
		frame := rapid.SampledFrom([]string{"%s", "$%s", "%s €", "Price: kr %s only", "Now|€|%s|Save 5%%", "%s zł\n"}).Draw(rt, "frame")
		whole := fmt.Sprint(cents / 100)
		for i := len(whole) - 3; i > 0; i -= 3 {
			whole = whole[:i] + marks[0] + whole[i:]
		}
		text := fmt.Sprintf(frame, fmt.Sprintf("%s%s%02d", whole, marks[1], cents%100))
		if got := readings(t, text, ""); !slices.Equal(got, []float64{float64(cents) / 100}) {
			rt.Fatalf("%q: got %v", text, got)
		}
	})
}

func FuzzRead(f *testing.F) {
	for text := range examples {
		f.Add(strings.ReplaceAll(text, "|", seam))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, decimal := range []string{"", ",", "."} {
			figures, _ := Read(text, decimal)
			for _, figure := range figures {
				if figure.Unsettled && (decimal != "" || len(figure.Readings) < 2) || !strings.ContainsAny(figure.Text, "0123456789") {
					t.Fatalf("%q with decimal %q: %+v", text, decimal, figure)
				}
				for _, value := range figure.Readings {
					// What is shown to a person must read back as the same number.
					if math.IsInf(value, 0) || math.IsNaN(value) || !slices.Equal(readings(t, Format(value), "."), []float64{value}) {
						t.Fatalf("%q: read %v", text, value)
					}
				}
			}
		}
	})
}
