package question

import (
	"math"
	"strconv"
	"testing"
)

func TestThresholds(t *testing.T) {
	for text, want := range map[string]float64{
		"300": 300, "299.99": 299.99, "-5": -5, "−5 °C": -5, "+7": 7, ".5": 0.5, "1e3": 1000, "0755": 755, "1.299": 1.299, "0,125": 0.125,
		"$300": 300, "US$ 300": 300, "300 EUR": 300, "-$5": -5, "80%": 80, "299,99 €": 299.99, "299,-": 299,
		"$1,299": 1299, "₹1,29,999": 129999, "10,000": 10000, "1,299.50": 1299.5, "1.299,50": 1299.5, "1 299 kr": 1299,
		"1\u202f299,00\u00a0€": 1299, "CHF 1'299.50": 1299.5, "1_000": 1000, "1,234,567": 1234567, "1.234.567": 1234567, "1234.567": 1234.567,
	} {
		if got, problem := parseThreshold("below", text, ""); problem != nil || got != want {
			t.Errorf("%q: got %v, %v, want %v", text, got, problem, want)
		}
	}
	if got, problem := parseThreshold("below", "1,299", "."); problem != nil || got != 1299 {
		t.Errorf("1,299 beside a decimal point: got %v, %v", got, problem)
	}
	for _, c := range [][2]string{{"1,299", ""}, {"1,299", ","}, {"1.299", ","}, {"1.299 €", ""}, {"1,299 €", ""}, {"1.000", ""}} {
		if got, problem := parseThreshold("below", c[0], c[1]); problem == nil {
			t.Errorf("ambiguous %q: got %v", c, got)
		}
	}
	for _, text := range []string{"cheap", "300k", "1,2,3", "12 34", "1.5 0", "NaN", "Inf", "1e999", "0x10", "--5", "3-5", "1.2.3", "$"} {
		if got, problem := parseThreshold("below", text, ""); problem == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func FuzzThreshold(f *testing.F) {
	for _, text := range []string{"300", "$1,299", "1.299,50 €", "−5 °C", "1e3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		number, problem := parseThreshold("below", text, "")
		if problem != nil {
			return
		}
		if math.IsInf(number, 0) || math.IsNaN(number) {
			t.Fatalf("got %v", number)
		}
		if plainly, err := strconv.ParseFloat(text, 64); err == nil && plainly != number {
			t.Fatalf("got %v, want %v", number, plainly)
		}
		for _, decimal := range []string{",", "."} {
			if other, problem := parseThreshold("below", text, decimal); problem == nil && other != number {
				t.Fatalf("got %v, but %v with decimal %s", number, other, decimal)
			}
		}
	})
}
