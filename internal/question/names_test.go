package question

import "testing"

func TestNamesThatMayBeOfOneThing(t *testing.T) {
	for _, c := range []struct {
		was, now string
		want     bool
	}{
		{"Sold out: Desk lamp", "Desk lamp", true},
		{"Sold out - Desk lamp | Lumen", "Desk lamp | Lumen", true},
		{"Kettle | Lumen Lighting", "Kettle", true},
		{"Desk lamp | Lumen Lighting", "Lumen Lighting", false},
		{"Wool running shoes", "Shoes", false},
		{"Clay mug, brown mug, handmade", "Handmade tall coffee mug", false},
		{"", "Kettle", false},
	} {
		if _, alike := compareNames(c.was, c.now, "shop.example/p/77"); alike != c.want {
			t.Errorf("%q and %q: got %v", c.was, c.now, alike)
		}
	}
}
