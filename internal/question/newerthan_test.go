package question

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"testing"
)

func TestVersionsAreOrdered(t *testing.T) {
	ascending := []string{
		"0.9", "1.0.dev1", "1.0.0-alpha", "1.0a1", "1.0.0-alpha.2", "1.0b2", "1.0 beta 11", "1.0.0-RC1", "1.0rc2", "v1", "1.0.post1",
		"1.0.1", "1.1.1", "1.1.1a", "1.1.1w", "3.9", "3.9.1+build.7", "3.10", "9.6p1", "9.6p2", "2026.01.5", "99999999999999999999.1",
	}
	for i, a := range ascending {
		for j, b := range ascending {
			first, ok := typedVersion(a)
			second, _ := typedVersion(b)
			if !ok || first.compare(second) != cmp.Compare(i, j) {
				t.Fatalf("%s against %s: read as %+v and %+v", a, b, first, second)
			}
		}
	}
	for _, typed := range []string{"latest", ">3.9", "3.x", "3,9", "1.2 or so", "v"} {
		if v, ok := typedVersion(typed); ok {
			t.Errorf("%q was read as %+v", typed, v)
		}
	}
}

func TestNewerThan(t *testing.T) {
	newer := func(version string) question { return asking("newer_than", version) }
	try(t, map[string]example{
		"ten after nine":      {newer("3.9"), output("Python 3.10\n"), met, "Version 3.10 is out"},
		"nine before ten":     {newer("3.10"), output("3.9"), notYet, "3.9 is not later than 3.10"},
		"the same":            {newer("v3.9"), output("3.9.0"), notYet, ""},
		"a JSON number":       {newer("3.9").jq(".v"), jsonPage(`{"v":3.10}`), met, "3.10"},
		"in a name":           {newer("1.25"), output("go version go1.26.8 linux/amd64"), met, "1.26.8"},
		"twice":               {newer("8.7"), output("curl 8.7.1 (x86_64) libcurl/8.7.1"), met, ""},
		"in a sentence":       {newer("2.0"), htmlPage("<p>The latest is 2.1. It is 4.5 MB, $9.99 or 8.50 €, since 2019."), met, "2.1 is"},
		"before a word":       {newer("2.0"), output("2.1 prebuilt"), met, ""},
		"a file":              {newer("2.0"), output("tool-2.1-darwin-arm64.zip"), met, ""},
		"no dot":              {newer("17.2"), output("node v18"), met, ""},
		"a build number":      {newer("4180"), output("Build 4192"), met, ""},
		"a pre-release":       {newer("3.9"), output("3.10.0rc1"), notYet, "pre-release"},
		"a spaced one":        {newer("26.1"), output("macOS 26.2 beta 3"), notYet, "pre-release"},
		"one in brackets":     {newer("3.9"), output("4.0 (Public Beta)"), notYet, "pre-release"},
		"one spelled out":     {newer("3.9"), output("4.0 Release Candidate 1"), notYet, "pre-release"},
		"one of Debian's":     {newer("3.9"), output("4.0~rc1"), notYet, "pre-release"},
		"a milestone":         {newer("3.9"), output("4.0.0.M1"), notYet, "pre-release"},
		"a nightly":           {newer("3.9"), output("4.0_nightly"), notYet, "pre-release"},
		"beside its date":     {newer("3.9"), output("3.9, released 12.03.2026"), notYet, "3.9 is not later"},
		"an unknown one":      {newer("18.2"), output("19.0.0-experimental-4f2a"), notYet, "pre-release"},
		"one that is asked":   {newer("3.10.0b4"), output("3.10.0rc1"), met, ""},
		"the release of it":   {newer("3.10.0rc1"), output("3.10.0"), met, ""},
		"a list":              {newer("3.9").jq(".[].tag"), jsonPage(`[{"tag":"v4.0.0-rc.1"},{"tag":"v3.8.9"},{"tag":"v3.10.1"}]`), met, "Version 3.10.1"},
		"a list with no news": {newer("3.9"), output("refs/tags/v3.9\nrefs/tags/v4.0-beta\n"), notYet, "3.9 is not later"},
		"several":             {newer("3.9"), htmlPage("<p>Version 3.9<p>Needs macOS 14.2"), "several versions", "3.9 and 14.2"},
		"several on a line":   {newer("3.9"), output("3.9 4.0"), "several versions", ""},
		"none":                {newer("3.9"), output("error 503"), "no version", "error 503"},
		"a status alone":      {newer("3.9"), output("404\n"), "no version", "404"},
		"an address":          {newer("3.9"), output("cannot reach 192.168.1.20"), "no version", ""},
		"a year alone":        {newer("3.9"), output("Version 3.9\n2026\n"), notYet, "3.9 is not later"},
		"a high one":          {newer("139"), output("Chrome 140.0.7339.80"), met, ""},
		"a move to years":     {newer("3.9"), output("v2026.1.1"), met, ""},
		"a rating":            {newer("3.9"), htmlPage("<p>Version 3.9<p>Rated 4.5<p>4.6 out of 5<p>4.7/5<p>4.8 stars"), notYet, "3.9 is not later"},
		"a dated patch":       {newer("4.1.0"), output("4.1.0_p20260301"), met, "4.1.0_p20260301"},
		"the same patch":      {newer("4.1.0_p20260301"), output("4.1.0_p20260301"), notYet, ""},
		"a new epoch":         {newer("0.9.2-1"), output("1:0.8.0-1"), "epoch", "0:0.9.2-1"},
		"an epoch typed":      {newer("0:0.9.2-1"), output("1:0.8.0-1"), met, "1:0.8.0-1"},
		"an epoch left out":   {newer("0.8.0-1"), output("Version: 1:0.8.0-1"), notYet, ""},
		"later in any epoch":  {newer("0.8.0-1"), output("1:0.9.0-1"), met, ""},
		"an earlier epoch":    {newer("2:1.0"), output("1:3.0"), notYet, ""},
		"nothing":             {newer("3.9"), output(""), "no version", ""},
	})
}

func TestLookingForVersionsStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if found, _ := versionsIn(ctx, strings.Repeat("1.2 ", 235_000), version{numbers: []string{"3", "9"}}); len(found) > 0 {
		t.Errorf("it went on to find %d", len(found))
	}
}

func BenchmarkVersionsOnOneLine(b *testing.B) {
	for _, count := range []int{23_500, 235_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			line := strings.Repeat("1.2 ", count)
			for b.Loop() {
				versionsIn(b.Context(), line, version{numbers: []string{"3", "9"}})
			}
		})
	}
}
