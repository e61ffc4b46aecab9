package question

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

var newerThanCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "newer_than", Help: "resolve when the version in the text is later than this `version`", Syntax: yamlfile.Prose,
		Aliases: []string{"version", "newer"}, Example: "3.9",
		Label: "Version", Hint: "3.10 is after 3.9. Betas and other pre-releases count only if this is one.", Rare: true,
		Check: func(value string) *problem.Problem {
			if _, ok := typedVersion(value); !ok {
				return problem.Of("newer_than", "%s is not a version; write one such as 3.9, v1.2.3 or 2.0.0-rc.1", plain.Cite(value))
			}
			return nil
		},
	}},
	Offer: "A newer version is out…", Title: "A version after VALUE on SITE",
	describe: func(c clause, of subject) string {
		return "the version in " + of.text + " is later than " + strings.TrimSpace(c.text)
	},
	judge: judgeNewerThan,
}

const maxVersionText = 1 << 20

func judgeNewerThan(ctx context.Context, p *input) (Result, error) {
	known, _ := typedVersion(p.clause.text)
	text, err := p.Text()
	if err != nil {
		return Result{}, err
	}
	const narrow = "pick out the version with {select} or {jq}"
	if len(text) > maxVersionText {
		return Result{}, problem.Errorf("too large", "%s is over the limit of 1 MiB for finding a version; "+narrow, p.Name())
	}
	found, isList := versionsIn(ctx, prose.Seamless(text), known)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if len(found) == 0 {
		return Result{}, problem.Errorf("no version", "there is no version in %s, which starts %s; "+narrow, p.Name(), quote(text))
	}
	if other := slices.IndexFunc(found, func(v version) bool { return v.compare(found[0]) != 0 }); other >= 0 && !isList {
		return Result{}, problem.Errorf("several versions", "%s has more than one version, such as %s and %s; "+narrow, p.Name(), found[0].text, found[other].text)
	}
	latest := slices.MaxFunc(found, version.compare)
	if known.stage != preRelease {
		if found = slices.DeleteFunc(found, func(v version) bool { return v.stage == preRelease }); len(found) == 0 {
			return Result{Seen: latest.text, Why: latest.text + " is a pre-release, which does not count"}, nil
		}
		latest = slices.MaxFunc(found, version.compare)
	}
	if known.epoch == "" && latest.epoch != "" {
		// It may have been left out of the known version, or have been raised since.
		epoch := latest.epoch
		if latest.epoch = ""; latest.compare(known) < 0 && strings.Trim(epoch, "0") != "" {
			return Result{}, problem.Errorf("epoch", "%s has an epoch, and %s has none; give {newer_than} its own, as in 0:%[2]s", latest.text, known.text).WithKey("newer_than")
		}
	}
	r := Result{Met: latest.compare(known) > 0, Seen: latest.text, Why: latest.text + " is not later than " + known.text}
	if r.Likeness.Figure = kindOfVersion(latest.text, text); r.Met {
		r.Why, r.Evidence = latest.text+" is later than "+known.text, fmt.Sprintf("Version %s is out, which is later than %s.", latest.text, known.text)
	}
	return r, nil
}

// A version's stage orders those with the same numbers.
const (
	preRelease = iota - 1
	release
	patched
)

type version struct {
	text string
	// epoch is the number before a colon with which a package starts its versions afresh.
	epoch   string
	numbers []string
	stage   int
	// tag is the words and numbers of a stage other than release.
	tag []string
}

var (
	versionForm = plain.Pattern(`(?i)(?:\b\d:)?(\d+(?:\.\d+)*)(?:` +
		`((?:[-._~ ]| ?\()?(?:public |developer )?(?:dev|alpha|beta|preview|pre|rc|release candidate|nightly|canary|snapshot)` +
		`(?:[-. ]?\d+\b)?(?:[-.]?\d+|\.[a-z]+)*\b\)?|(?:[abc]|\.m)\d+\b(?:\.dev\d*)?|-[a-z\d]+(?:[-.][a-z\d]+)*)` + // 3.0rc1, 3.0 beta 2, 1.0.0-next.3
		`|(\.post\d+|_?p\d+|[a-z])\b)?` + // 1.0.post1, 9.6p1, 4.1_p2, 3.3a
		`(?:\+[a-z\d.-]+)?`)
	versionPiece = plain.Pattern(`\d+|[a-z]+`)
	notAStage    = plain.Pattern(`^-(?:final|stable|release|lts|ga|linux|darwin|mac|osx|win|universal|a(?:md|rm|arch)64|x86|x64)`)
	dottedDate   = plain.Pattern(`^[0-3]\d\.[01]\d\.20\d\d$`)
	amountBefore = plain.Pattern(`(?i)(?:\p{Sc}|\b(?:rated|rating):? )$`)
	amountAfter  = plain.Pattern(`^ ?(?:%|\p{Sc}|(?:[kKMG]i?B|stars|out of|/ ?(?:5|10))\b)`)
)

// versionAt reads a match of the version pattern.
func versionAt(text string, at []int) version {
	v := version{text: text[at[0]:at[1]], epoch: strings.TrimSuffix(text[at[0]:at[2]], ":"), numbers: strings.Split(text[at[2]:at[3]], ".")}
	switch suffix := strings.ToLower(text[at[3]:max(at[3], at[5], at[7])]); {
	case suffix == "", notAStage().MatchString(suffix):
	case at[4] >= 0:
		v.stage = preRelease
		for _, piece := range versionPiece().FindAllString(strings.NewReplacer("public", "", "developer", "", "release candidate", "rc").Replace(suffix), -1) {
			// The other names of the stages, spelled so that the alphabet orders them.
			v.tag = append(v.tag, cmp.Or(map[string]string{"dev": "a", "a": "alpha", "b": "beta", "c": "rc"}[piece], piece))
		}
	default:
		v.stage, v.tag = patched, versionPiece().FindAllString(suffix, -1)
	}
	return v
}

func typedVersion(typed string) (version, bool) {
	typed = strings.TrimLeft(strings.TrimSpace(typed), "vV")
	at := versionForm().FindStringSubmatchIndex(typed)
	if at == nil || at[0] != 0 || at[1] != len(typed) {
		return version{}, false
	}
	return versionAt(typed, at), true
}

// versionsIn finds the versions in text, and says whether it is a list: one to a line, in
// lines that are otherwise alike. A number with no dot needs a v, a line of its own, or a known version with none.
func versionsIn(ctx context.Context, text string, known version) (found []version, isList bool) {
	const longest = 200
	around := map[[2]string]bool{}
	isList = true
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		count := 0
		for from := 0; ctx.Err() == nil; {
			rest := line[from:]
			at := versionForm().FindStringSubmatchIndex(rest)
			if at == nil {
				break
			}
			v, before, after := versionAt(rest, at), line[:from+at[0]], rest[at[1]:]
			from += at[1]
			marked := before == "v" || strings.HasSuffix(before, " v")
			shaped := len(v.numbers) > 1 || v.epoch == "" && (len(known.numbers) == 1 || before == "" && after == "")
			if len(v.text) <= longest && (marked || shaped && !v.isUnlike(known)) && !isAmountBetween(before, after) && !dottedDate().MatchString(v.text) {
				if found, count = append(found, v), count+1; count == 1 {
					around[[2]string{strings.TrimSuffix(before, "v"), after}] = true
				}
			}
		}
		isList = isList && count == 1
	}
	return found, isList && len(around) == 1
}

// isAmountBetween reports whether the text around a number makes it a price, a percentage, a size or a rating.
func isAmountBetween(before, after string) bool {
	const reach = 16 // more than the patterns need, which would otherwise scan a long line again for each number
	return amountBefore().MatchString(before[max(0, len(before)-reach):]) || amountAfter().MatchString(after[:min(len(after), reach)])
}

// isUnlike reports whether v has another shape than known and is far above it, as a status code, a year or an IP address is.
func (v version) isUnlike(known version) bool {
	first, _ := strconv.ParseFloat(v.numbers[0], 64)
	knownFirst, _ := strconv.ParseFloat(known.numbers[0], 64)
	return len(v.numbers) != len(known.numbers) && first >= 100 && first > 2*knownFirst
}

func (v version) compare(other version) int {
	if order := comparePieces(cmp.Or(v.epoch, "0"), cmp.Or(other.epoch, "0")); order != 0 {
		return order
	}
	for i := range max(len(v.numbers), len(other.numbers)) {
		if order := comparePieces(v.number(i), other.number(i)); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(v.stage, other.stage), slices.CompareFunc(v.tag, other.tag, comparePieces))
}

func (v version) number(i int) string {
	if i >= len(v.numbers) {
		return "0"
	}
	return v.numbers[i]
}

// comparePieces orders numbers of any length by size, and before words.
func comparePieces(a, b string) int {
	if a[0] > '9' || b[0] > '9' {
		return cmp.Compare(a, b)
	}
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
