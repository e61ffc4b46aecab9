package importing

import (
	"gopkg.in/yaml.v3"

	"apollobar/internal/files/setting"
)

// node is YAML as urlwatch's reader has it: with anchors and merges, and the last of two like keys winning.
// The zero node is null.
type node struct {
	kind yaml.Kind
	line int
	text string
	// items are those of a list, or the values of a mapping's keys.
	items []node
	keys  []string
}

func (n node) isNull() bool { return n.kind == 0 }

func (n node) isOn() bool { return setting.IsOn(n.text) }

func (n node) get(key string) node {
	for i, k := range n.keys {
		if k == key {
			return n.items[i]
		}
	}
	return node{}
}

// expander writes aliases out, as long as it has room: a few lines of them can stand for gigabytes.
type expander struct{ room int }

func (e *expander) expand(y *yaml.Node, depth int) node {
	const deepest, perNode = 20, 16
	if e.room -= perNode + len(y.Value); depth > deepest {
		e.room = -1
	}
	n := node{kind: y.Kind, line: y.Line}
	switch {
	case e.room < 0, y.ShortTag() == "!!null":
		return node{}
	case y.Kind == yaml.AliasNode:
		return e.expand(y.Alias, depth+1)
	case y.Kind == yaml.ScalarNode:
		n.text = y.Value
	case y.Kind == yaml.SequenceNode:
		for _, item := range y.Content {
			n.items = append(n.items, e.expand(item, depth+1))
		}
	case y.Kind == yaml.MappingNode:
		e.fill(&n, y.Content, depth+1)
	}
	return n
}

func (e *expander) fill(n *node, content []*yaml.Node, depth int) {
	places := map[string]int{}
	put := func(key string, value node, replaces bool) {
		if i, known := places[key]; !known {
			places[key], n.keys, n.items = len(n.keys), append(n.keys, key), append(n.items, value)
		} else if replaces {
			n.items[i] = value
		}
	}
	for i := 0; i+1 < len(content); i += 2 {
		value := e.expand(content[i+1], depth)
		if content[i].ShortTag() != "!!merge" {
			put(e.expand(content[i], depth).text, value, true)
			continue
		}
		merged := []node{value}
		if value.kind == yaml.SequenceNode {
			merged = value.items
		}
		for _, m := range merged {
			for i, key := range m.keys {
				put(key, m.items[i], false)
			}
		}
	}
}
