package judge

import (
	"fmt"
	"regexp"

	"golang.org/x/text/unicode/norm"

	"apollobar/internal/document/prose"
)

// maxSentence is the most characters quoted around a match.
const maxSentence = 500

func newPhrase(typed string) (prose.Phrase, error) {
	phrase, ok := prose.NewPhrase(typed)
	if !ok {
		return phrase, errorf("empty phrase", "the phrase %q has no visible character; give the words to look for", typed)
	}
	return phrase, nil
}

func (p *part) phraseAndText(typed string) (phrase prose.Phrase, text string, err error) {
	if phrase, err = newPhrase(typed); err == nil {
		text, err = p.text()
	}
	return phrase, text, err
}

func (p *part) contains(typed string) (Verdict, error) {
	phrase, text, err := p.phraseAndText(typed)
	if err != nil {
		return Verdict{}, err
	}
	if start, end, found := phrase.Find(text); found {
		return sighting(text, start, end, true, quote(typed)+" is in "+p.name()), p.strayWords(typed)
	}
	if p.western && p.mayHide(text, typed) { // a stray byte elsewhere is no reason to stop waiting
		return Verdict{}, p.wrongEncoding(quote(typed) + " may be there unread")
	}
	return p.stillAbsent(text, quote(typed)+" is not in "+p.name())
}

func (p *part) matches(expression string) (Verdict, error) {
	// The first attempt keeps the flag out of the error.
	pattern, err := regexp.Compile(expression)
	if err == nil {
		pattern, err = regexp.Compile("(?m)" + norm.NFC.String(expression))
	}
	if err != nil {
		return Verdict{}, errorf("bad expression", "matches is not a regular expression (%v); correct it", err)
	}
	text, err := p.text()
	if err != nil {
		return Verdict{}, err
	}
	text = prose.Seamless(text)
	if span := pattern.FindStringIndex(text); span != nil {
		words := text[span[0]:span[1]]
		return sighting(text, span[0], span[1], true, fmt.Sprintf("%s matches %s", quote(words), quote(expression))), p.strayWords(words)
	}
	return p.stillAbsent(text, fmt.Sprintf("nothing in %s matches %s", p.name(), quote(expression)))
}

func (p *part) lacks(typed string) (Verdict, error) {
	phrase, text, err := p.phraseAndText(typed)
	if err != nil {
		return Verdict{}, err
	}
	if start, end, found := phrase.Trace(text); found {
		return sighting(text, start, end, false, quote(typed)+" is still in "+p.name()), nil
	}
	if err := p.standIn(text); err != nil {
		return Verdict{}, err
	}
	if p.mayHide(text, typed) {
		return Verdict{}, p.wrongEncoding(quote(typed) + " may be there unread")
	}
	why := quote(typed) + " is not in " + p.name()
	return Verdict{Met: true, Seen: p.summary(text), Why: why, Evidence: why + ", which now reads:\n" + p.excerpt(text)}, nil
}

// excerpt is the start of the text, for a message.
func (p *part) excerpt(text string) string {
	if text == "" {
		return p.summary(text)
	}
	return prose.Start(text, maxSentence)
}

// sighting is the verdict on words found at text[start:end].
func sighting(text string, start, end int, met bool, why string) Verdict {
	return Verdict{Met: met, Seen: prose.Sentence(text, start, end, maxSeen), Why: why, Evidence: prose.Sentence(text, start, end, maxSentence)}
}

// stillAbsent is the verdict on words that are awaited. Text that waits for a
// script is an error, since they would never be found in it.
func (p *part) stillAbsent(text, why string) (Verdict, error) {
	if err := p.unfinished(text); err != nil && p.mayNeedBrowser() {
		return Verdict{}, err
	}
	return Verdict{Seen: p.summary(text), Why: why}, nil
}
