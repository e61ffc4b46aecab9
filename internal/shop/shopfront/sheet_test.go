package shopfront

import (
	"context"
	"strings"
	"testing"

	"apollobar/internal/document/markup"
)

// Tried in every way, these 20 steps have 10^15 ways through 60 boxes, and no way leads to the first rule's aside.
func TestALongChainInAStyleRuleIsMatchedInFewSteps(t *testing.T) {
	chain := strings.Repeat("div ", 20) + "button{display:none}"
	for css, want := range map[string]bool{
		"aside " + chain:               false,
		"main " + chain:                true,
		`aside:not([a#=(")]) ` + chain: false,
	} {
		p := read(t, "<style>"+css+"</style>"+heading+"<main>"+strings.Repeat("<div>", 60)+"<button>Add to cart</button>")
		if got := p.isStyledAway(p.pick(t, "button")[0]); got != want {
			t.Errorf("%.30s: got %v", css, got)
		}
	}
}

func TestMatchingStyleRulesStopsWithItsContext(t *testing.T) {
	tree, err := markup.Parse(t.Context(), "<style>main button{display:none}</style>"+heading+"<main><button>Add to cart</button>")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p := Read(ctx, tree.Root, lampAddress, "", nil)
	button := p.pick(t, "button")[0]
	if !p.isStyledAway(button) {
		t.Fatal("the rule does not hide the button")
	}
	if cancel(); p.isStyledAway(button) {
		t.Error("the rule was still matched")
	}
}
