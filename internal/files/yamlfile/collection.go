package yamlfile

import "apollobar/internal/problem"

// Value is what follows the colon.
func (p Pair) Value() Piece { return p.From(p.value) }

// IsEmpty reports whether nothing but comments follows the colon.
func (p Pair) IsEmpty() bool { return p.Value().Content().String() == "" }

// HoldsKeys reports whether the value is a mapping.
func (p Pair) HoldsKeys() bool {
	value := p.Value().Content()
	key, _ := cutKey(value.String())
	return value.StartsWith("{") || value.Line > p.Line && key != "" && !startsItem(value.String())
}

// items cuts a list into its items, each under p's key. Any other value is a list of one.
func (p Pair) items() ([]Pair, *problem.Problem) {
	var items []Pair
	add := func(at Piece, indent int, inFlow bool) {
		items = append(items, Pair{Piece: at, Key: p.Key, value: at.Start, indent: indent, inFlow: inFlow})
	}
	switch value := p.Value().Content(); {
	case p.Problem != nil:
		return nil, p.Problem
	case value.StartsWith("["):
		flow := value.Flow()
		if mistake := flow.problem(value); mistake != nil {
			mistake.Key = p.Key
			return nil, mistake
		}
		for _, item := range flow.Items {
			add(item, 0, true)
		}
	case value.Line > p.Line && startsItem(value.String()):
		for line := range value.Lines() {
			switch {
			case len(items) == MaxItems:
				return nil, tooMany(line.Line)
			case line.IsItem() || len(items) == 0:
				add(line.From(line.Start+1), line.Indent, false)
			default:
				items[len(items)-1].End = line.End
			}
		}
	default:
		items = append(items, p)
	}
	return items, nil
}

// List reads a list of texts, or one text as a list of one. It is empty, not nil, for [].
func (p Pair) List(kind Kind) ([]string, *problem.Problem) {
	items, mistake := p.items()
	if mistake != nil {
		return nil, mistake
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i], mistake = item.Text(kind); mistake != nil {
			return nil, mistake
		}
	}
	return texts, nil
}

// Headers reads HTTP headers, given as a mapping or a list, each as "Name: value".
func (p Pair) Headers() ([]string, *problem.Problem) {
	items, mistake := p.items()
	if mistake != nil {
		return nil, mistake
	}
	var lines []string
	for _, item := range items {
		more, mistake := item.headers(item.Start == item.value)
		if mistake != nil {
			mistake.Key = p.Key
			return nil, mistake
		}
		lines = append(lines, more...)
	}
	return lines, nil
}

func (p Pair) headers(inList bool) ([]string, *problem.Problem) {
	key, _ := cutKey(p.Value().Content().String())
	if !p.HoldsKeys() && (!inList || key == "") {
		line, mistake := p.Text(Prose)
		return []string{line}, mistake
	}
	m, mistake := p.Value().Mapping()
	if mistake != nil {
		return nil, mistake
	}
	var lines []string
	for _, header := range m.Pairs {
		header.Key = p.Key
		value, mistake := header.Text(Prose)
		if mistake != nil {
			return nil, mistake
		}
		lines = append(lines, header.name+": "+value)
	}
	return lines, nil
}
