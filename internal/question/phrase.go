package question

import (
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

// maxSentence is the most characters quoted around a match.
const maxSentence = 500

func newPhrase(typed string) (prose.Phrase, error) {
	phrase, ok := prose.NewPhrase(typed)
	if !ok {
		return phrase, problem.Errorf("empty phrase", "the phrase %q has no visible character; give the words to look for", typed)
	}
	return phrase, nil
}

func (p *input) phraseAndText() (phrase prose.Phrase, text string, err error) {
	if phrase, err = newPhrase(p.goal.Text); err == nil {
		text, err = p.Text()
	}
	return phrase, text, err
}

// excerpt is the start of the text, for a message.
func (p *input) excerpt(text string) string {
	if text == "" {
		return p.Summary(text)
	}
	return prose.Start(text, maxSentence)
}

// foundAt is the verdict on words found at text[start:end].
func foundAt(text string, start, end int, met bool, why string) Verdict {
	return Verdict{Met: met, Seen: prose.Sentence(text, start, end, maxSeen), Why: why, Evidence: prose.Sentence(text, start, end, maxSentence)}
}

// stillAbsent is the verdict on words that are awaited. Text that waits for a
// script is an error, since they would never be found in it.
func (p *input) stillAbsent(text, why string) (Verdict, error) {
	if err := p.Unfinished(text); err != nil && p.MayNeedBrowser() {
		return Verdict{}, err
	}
	return Verdict{Seen: p.Summary(text), Why: why}, nil
}
