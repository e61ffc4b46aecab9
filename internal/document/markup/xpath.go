package markup

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"
	"golang.org/x/net/html"
)

// maxXPath keeps the library's recursion, which nothing could recover from, shallow.
const maxXPath = 2000

// CheckXPath returns why expression is not XPath 1.0, or nil.
func CheckXPath(expression string) (err error) {
	defer recoverXPath(&err)
	_, err = compileXPath(expression)
	return err
}

func compileXPath(expression string) (*xpath.Expr, error) {
	if len(expression) > maxXPath {
		return nil, errors.New("it is longer than 2,000 bytes")
	}
	compiled, err := xpath.Compile(expression)
	if err != nil {
		return nil, err
	}
	// The library stops in silence at what it cannot read, unless it is owed a bracket.
	if _, err := xpath.Compile("(" + expression + ")"); err != nil {
		return nil, errors.New("something is left over at its end")
	}
	return compiled, nil
}

// recoverXPath turns a panic into an error. That is how the library reports a wrong argument, and how a cursor stops it.
func recoverXPath(err *error) {
	if cause := recover(); cause != nil {
		if *err, _ = cause.(error); *err == nil {
			*err = fmt.Errorf("%v", cause)
		}
	}
}

// XPath returns what expression picks under root, in the page's order. An
// attribute or a computed value comes as a node that Text and Figures can read.
// As with Select, an element or a text inside a picked element is left out.
func XPath(ctx context.Context, root *html.Node, expression string) (nodes []*html.Node, err error) {
	defer recoverXPath(&err)
	compiled, err := compileXPath(expression)
	if err != nil {
		return nil, err
	}
	start, picked := cursor{ctx: ctx, root: root, numbers: map[place]uint64{}, place: place{root, onNode}}, map[place]bool{}
	if paths := plainPaths(expression); paths != nil {
		for _, path := range paths {
			for _, at := range path.follow(start) {
				picked[at] = true
			}
		}
		return inOrder(nil, root, picked, false), nil
	}
	switch result := compiled.Evaluate(&start).(type) {
	case *xpath.NodeIterator:
		for result.MoveNext() {
			picked[result.Current().(*cursor).place] = true
		}
		return inOrder(nil, root, picked, false), nil
	case float64:
		if math.IsNaN(result) {
			return nil, nil
		}
		return []*html.Node{valueNode(root, strconv.FormatFloat(result, 'f', -1, 64))}, nil
	case nil:
		return nil, nil
	default:
		return []*html.Node{valueNode(root, fmt.Sprint(result))}, nil
	}
}

// inOrder appends what is picked at or under n.
func inOrder(nodes []*html.Node, n *html.Node, picked map[place]bool, covered bool) []*html.Node {
	if !covered && picked[place{n, onNode}] {
		nodes, covered = append(nodes, n), true
	}
	for i, a := range n.Attr {
		if picked[place{n, i}] {
			nodes = append(nodes, valueNode(n, a.Val))
		}
	}
	for child := range n.ChildNodes() {
		nodes = inOrder(nodes, child, picked, covered)
	}
	return nodes
}

// valueNode belongs to its owner, but is not among its children.
func valueNode(owner *html.Node, value string) *html.Node {
	return &html.Node{Type: html.RawNode, Data: value, Parent: owner}
}

// place is a node, or one of its attributes.
type place struct {
	node *html.Node
	attr int
}

const onNode = -1

// cursor is an xpath.NodeNavigator. Every step of an evaluation goes through it, so it can end one that takes too long.
type cursor struct {
	ctx  context.Context
	root *html.Node
	// numbers are the identities given out so far.
	numbers map[place]uint64
	place
}

// Identity saves the library from counting a node's siblings each time that it meets it.
func (c *cursor) Identity() uint64 {
	number, known := c.numbers[c.place]
	if !known {
		number = uint64(len(c.numbers))
		c.numbers[c.place] = number
	}
	return number
}

func (c *cursor) stopIfLate() {
	if c.ctx.Err() != nil {
		panic(context.Cause(c.ctx))
	}
}

func (c *cursor) NodeType() xpath.NodeType {
	switch {
	case c.attr != onNode:
		return xpath.AttributeNode
	case c.node.Type == html.ElementNode:
		return xpath.ElementNode
	case c.node.Type == html.TextNode:
		return xpath.TextNode
	}
	return xpath.RootNode
}

func (c *cursor) name() string {
	switch {
	case c.node.Type != html.ElementNode:
		return ""
	case c.node.Namespace == xmlSpace:
		return writtenName(c.node, c.attr)
	case c.attr != onNode:
		return c.node.Attr[c.attr].Key
	}
	return c.node.Data
}

func (c *cursor) LocalName() string {
	name := c.name()
	return name[strings.IndexByte(name, ':')+1:]
}

func (c *cursor) Prefix() string {
	name := c.name()
	return name[:max(0, strings.IndexByte(name, ':'))]
}

func (c *cursor) Value() string {
	switch c.stopIfLate(); {
	case c.attr != onNode:
		return c.node.Attr[c.attr].Val
	case c.node.Type == html.TextNode:
		return c.node.Data
	}
	return Content(c.node, math.MaxInt)
}

func (c *cursor) Copy() xpath.NodeNavigator {
	copied := *c
	return &copied
}

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool {
	c.place = other.(*cursor).place
	return true
}

func (c *cursor) MoveToRoot() { c.place = place{c.root, onNode} }

func (c *cursor) MoveToParent() bool {
	if c.attr != onNode {
		c.attr = onNode
		return true
	}
	if c.node == c.root {
		return false
	}
	c.node = c.node.Parent
	return true
}

func (c *cursor) MoveToNextAttribute() bool {
	for i := c.attr + 1; i < len(c.node.Attr); i++ {
		if isData(c.node.Attr[i]) {
			c.attr = i
			return true
		}
	}
	return false
}

func (c *cursor) MoveToChild() bool    { return c.move(c.node.FirstChild, next) }
func (c *cursor) MoveToNext() bool     { return c.move(c.node.NextSibling, next) }
func (c *cursor) MoveToPrevious() bool { return c.move(c.node.PrevSibling, previous) }

func (c *cursor) MoveToFirst() bool {
	return c.node.PrevSibling != nil && c.move(c.node.Parent.FirstChild, next)
}

// move goes to the first element or text from n on. Comments are passed over, since not every parser keeps them.
func (c *cursor) move(n *html.Node, step func(*html.Node) *html.Node) bool {
	c.stopIfLate()
	for ; n != nil && c.attr == onNode; n = step(n) {
		if n.Type == html.ElementNode || n.Type == html.TextNode {
			c.node = n
			return true
		}
	}
	return false
}

func next(n *html.Node) *html.Node     { return n.NextSibling }
func previous(n *html.Node) *html.Node { return n.PrevSibling }
