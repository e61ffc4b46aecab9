package question

import (
	"cmp"
	"strings"
	"time"

	"apollobar/internal/document/content"
	"apollobar/internal/document/prose"
)

const (
	// ofContent starts the digest of a page's content. The baseline's text is that content, frameMark and the frame.
	ofContent = "#"
	frameMark = "\n\f\n"
	// maxPassedOver is the most characters in the diff of what did not count.
	maxPassedOver = 1000
)

// contentChanges leaves the baseline as it is for all that does not count, so a banner that moves at each load costs no write.
func (p *input) contentChanges() (Result, error) {
	lines, err := p.Lines()
	if err != nil {
		return Result{}, err
	}
	now := content.Read(lines, time.Now())
	digest := ofContent + textDigest(now.Content)
	r := Result{Seen: p.Summary(cmp.Or(now.Content, now.Frame))}.with(p.old)
	before, known := p.contentBefore(lines)
	if r.Met, r.Why = p.differs("the page's content", digest); known {
		d := content.Compare(before, now)
		r.PassedOver, r.fleeting = shortDiff(d.PassedOver, maxPassedOver), d.ByClock
		if r.Met = r.Met && len(d.News) > 0; r.Met {
			r.tell(d.News, true)
		} else {
			r.Why = "the page's content has not changed"
		}
	} else if r.Met {
		r.tell(prose.Diff("", now.Content), false)
	}
	if r.Met || !known || !strings.HasPrefix(p.old.Digest, ofContent) {
		r.Baseline = textBaseline(now.Content+frameMark+now.Frame, digest)
		r.Baseline.State = baselineOf(now.At.Unix()).State
	}
	return r, nil
}

// contentBefore returns the page as the baseline has it, and false if that has no text.
func (p *input) contentBefore(lines []content.Line) (content.Reading, bool) {
	if p.old.Digest != "" && !strings.HasPrefix(p.old.Digest, ofContent) {
		return p.contentOfWholeText(lines)
	}
	text, known := p.old.KeptText()
	own, frame, _ := strings.Cut(text, frameMark)
	return content.Reading{Content: own, Frame: frame, At: time.Unix(stateOf[int64](p.old), 0)}, known
}
