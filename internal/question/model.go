package question

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/model"
	"apollobar/internal/plain"
)

var askCondition = &Condition{
	Kind: Kind{advise: adviseOnQuestion, Key: setting.Key{
		Name: "ask", Help: "resolve when your own model can prove a yes to this `question`", Syntax: yamlfile.Prose,
		Aliases: []string{"question", "prompt"}, Example: "Has the date been announced?", Check: model.CheckQuestion,
		Label: "Question", Hint: "In plain words, with yes as the news. The page's text is sent to your model, which must quote it.",
	}},
	Traits: Compares,
	Offer:  "My model says yes to…", Title: "VALUE",
	describe: func(c clause, of subject) string { return of.text + " proves a yes to " + cite(c.text) },
	judge:    judgeQuestion,
	ifEmpty:  nothingYet,
}

// askState is the baseline of ask.
type askState struct {
	model.Memory
	// Held is the yes of a trial, of which nobody was told. It stands for the text with the digest HeldFor.
	Held    *model.Answer `json:"held,omitempty"`
	HeldFor string        `json:"held_for,omitempty"`
}

// AsksModel reports whether q needs the person's model.
func (q Question) AsksModel() bool { return q.textOf("ask") != "" }

// ModelCalls is how many calls the question with this baseline has cost.
func ModelCalls(b Baseline) int { return stateOf[askState](b).Calls }

func judgeQuestion(ctx context.Context, p *input) (Result, error) {
	items, seen, err := p.itemsToAsk(ctx)
	if err != nil {
		return Result{}, err
	}
	o, old := p.options, stateOf[askState](p.old)
	asked := p.forModel(model.Question{Words: p.clause.text, Items: items, Repeat: o.Repeat})
	return Result{Seen: seen, later: func(ctx context.Context) (Result, error) {
		answer, next, err := old.ask(ctx, asked, o)
		v := Result{Seen: seen, Why: answer.Why}.with(baselineOf(next))
		if len(answer.Proofs) > 0 {
			v.Met, v.Seen, v.Link, v.Evidence = true, answer.Proofs[0].Sentence, answer.Proofs[0].Link, listProofs(answer.Proofs, asked.Words)
		}
		return v, err
	}}, nil
}

// ask returns the next state also with an error, since some of the text may have been read.
func (s askState) ask(ctx context.Context, q model.Question, o Options) (answer model.Answer, next askState, err error) {
	if o.Model == nil {
		return answer, s, model.Unset()
	}
	m, err := o.Model()
	if err != nil {
		return answer, s, err
	}
	text := digestOfItems(q.Items)
	if s.Held != nil && s.HeldFor == text {
		answer = *s.Held
	} else {
		answer, err = m.Ask(ctx, q, s.Memory)
	}
	if o.Trial && len(answer.Proofs) > 0 {
		s.Calls = answer.Memory.Calls
		return answer, askState{s.Memory, &answer, text}, nil
	}
	return answer, askState{Memory: answer.Memory}, err
}

func digestOfItems(items []model.Item) string {
	var all strings.Builder
	for _, it := range items {
		fmt.Fprintln(&all, digest(it.ID), digest(it.Text))
	}
	return digest(all.String())
}

// itemsToAsk gives a feed's entries, or else the part's text as one item. They are copies, which outlast the document.
func (p *input) itemsToAsk(ctx context.Context) (items []model.Item, seen string, err error) {
	if err := p.asPage(ctx); err != nil {
		return nil, "", err
	}
	if p.Key == "" && !p.Trimmed && p.IsFeed() {
		entries, err := p.Items(ctx)
		for _, entry := range entries {
			items = append(items, p.itemToAsk(entry))
		}
		return items, strings.Clone(describeList(entries)), cmp.Or(err, ctx.Err())
	}
	text, err := p.Text()
	page := model.Item{Text: strings.Clone(text)}
	if p.Format == document.HTML && p.Nodes != nil {
		page.Title = strings.Clone(p.Title())
		for level, heading := range markup.Headings(p.Nodes) {
			page.Headings = append(page.Headings, model.Heading{Text: heading, Level: level})
		}
	}
	return []model.Item{page}, strings.Clone(p.Summary(text)), err
}

func (p *input) itemToAsk(entry document.Item) model.Item {
	text := p.WithoutIgnored(entry.Title + "\n" + entry.Body())
	// The title tells apart the entries of a feed that gives them all one id.
	return model.Item{ID: entry.ID + "\n" + entry.Title, Text: text, Link: strings.Clone(entry.Link), Date: entry.Published}
}

// listProofs gives each with its link or, if a message has no room for that, the start of each. The question follows.
func listProofs(proofs []model.Proof, question string) string {
	question = "\nYou asked: " + plain.Line(question, maxSeen)
	room := maxEvidence - utf8.RuneCountInString(question)
	var whole, brief []string
	for _, proof := range proofs {
		whole = append(whole, strings.TrimSpace(proof.Sentence+"\n"+proof.Link))
		brief = append(brief, plain.Line(proof.Sentence, room/len(proofs)-1))
	}
	if text := strings.Join(whole, "\n"); utf8.RuneCountInString(text) <= room {
		return text + question
	}
	return strings.Join(brief, "\n") + question
}

var openQuestion = plain.Pattern(`(?i)^(what|when|where|which|who|why|how)\b`)

func adviseOnQuestion(q Question) []string {
	if openQuestion().MatchString(q.textOf("ask")) {
		return []string{`a model is asked only for yes or no; word the question so that yes is the news, as in "Has the date been announced?"`}
	}
	return nil
}
