package question

import (
	"apollobar/internal/document"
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
	if phrase, err = newPhrase(p.clause.text); err == nil {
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
func foundAt(text string, start, end int, met bool, why string) Result {
	return Result{Met: met, Seen: prose.Sentence(text, start, end, maxSeen), Why: why, words: text[start:end], Evidence: prose.Sentence(text, start, end, maxSentence)}
}

// wordsStand lets awaited words be missing from any page but one that waits for a script, in
// which they would never be found. On an error page they count only if it is what was awaited.
func wordsStand(p *input, r Result, doubt error) bool {
	if r.Met {
		return p.ErrorPage() == nil || p.IsHeadedBy(r.words)
	}
	return !isOfClass(doubt, document.NotLoaded) || !p.MayNeedBrowser()
}
