package jq

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/itchyny/gojq"
)

// gojq can be stopped between two steps but not inside one, and one step can
// take all memory: doubling or repeating a string, assigning far past the end
// of an array, or walking a value that holds the same parts over and over. So
// each such step is rewritten to pass through a guard.

const (
	maxSize     = 64 << 20
	maxDepth    = 10_000
	maxSearched = 512 << 10
	// valueSize is what a value counts for beside its text.
	valueSize = 16
)

const errTooLarge = LimitError("builds a value of more than 64 MiB, or more than 10,000 deep")

// guarded lists builtins, as name/arity, under the guard for their input.
var guarded = [...]struct{ guard, builtins string }{
	{"_small", `tojson/0 tostring/0 flatten/0 flatten/1 add/0 sort/0 sort_by/1 group_by/1 unique/0 unique_by/1 min/0 min_by/1
		max/0 max_by/1 transpose/0 contains/1 inside/1 index/1 rindex/1 indices/1 del/1 delpaths/1 error/0 halt_error/0
		format/1 _tohtml/0 _touri/0 _tocsv/0 _totsv/0 _tosh/0 _tobase64/0`},
	// These find all their matches in one step.
	{"_short", `match/2 capture/2 scan/1 scan/2 splits/1 splits/2 split/2 sub/3 gsub/2 gsub/3`},
}

// prelude redefines the builtins that need a guard.
var prelude = sync.OnceValue(func() []*gojq.FuncDef {
	var b strings.Builder
	for _, group := range guarded {
		for builtin := range strings.FieldsSeq(group.builtins) {
			name, arity, _ := strings.Cut(builtin, "/")
			parameters := [...]string{"", "(a)", "(a; b)", "(a; b; c)"}[arity[0]-'0']
			fmt.Fprintf(&b, "def %[1]s_%[2]s: %[1]s%[2]s; def %[1]s%[2]s: %[3]s | %[1]s_%[2]s;", name, parameters, group.guard)
		}
	}
	b.WriteString(`
		def add(f): [f] | add;
		def error_(f): error(f); def error(f): error_(f | _small);
		def join_(f): join(f); def join($s): _small | _repeats($s; length) | join_($s);
		def setpath_(p; v): setpath(p; v); def setpath(p; v): setpath_(p | _near; v);
		def _times(l; r): r as $r | l as $l | _repeats($l; $r) | _repeats($r; $l) | ($l | _small) * $r;
		def _reaches(f): reduce (path(f) | _near) as $_ (.; .);
		def _add_to(f; $r): _reaches(f) | f |= (. + $r | _fits);
		def _multiply_by(f; $r): _reaches(f) | f |= _times(.; $r);
		def pick_(f): pick(f); def pick(f): _reaches(f) | pick_(f);
		.`)
	query, err := gojq.Parse(b.String())
	if err != nil {
		panic(err)
	}
	return query.FuncDefs
})

func compileGuarded(query *gojq.Query) (*gojq.Code, error) {
	guardOperators(reflect.ValueOf(query))
	query.FuncDefs = slices.Concat(prelude(), query.FuncDefs)
	return gojq.Compile(query,
		gojq.WithFunction("_small", 0, 0, small),
		gojq.WithFunction("_short", 0, 0, short),
		gojq.WithFunction("_fits", 0, 0, fits),
		gojq.WithFunction("_near", 0, 0, near),
		gojq.WithFunction("_repeats", 2, 2, repeats),
	)
}

// guardOperators rewrites every query in a syntax tree, for which gojq has no walker.
func guardOperators(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return
		}
		guardOperators(v.Elem())
		if query, ok := reflect.TypeAssert[*gojq.Query](v); ok {
			guardOperator(query)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			guardOperators(field)
		}
	case reflect.Slice:
		for i := range v.Len() {
			guardOperators(v.Index(i))
		}
	}
}

func guardOperator(q *gojq.Query) {
	switch q.Op {
	case gojq.OpEq, gojq.OpNe, gojq.OpLt, gojq.OpLe, gojq.OpGt, gojq.OpGe, gojq.OpSub:
		q.Left = pipe(q.Left, call("_small"))
	case gojq.OpAdd:
		*q = gojq.Query{FuncDefs: q.FuncDefs, Left: &gojq.Query{Left: q.Left, Op: q.Op, Right: q.Right}, Op: gojq.OpPipe, Right: call("_fits")}
	case gojq.OpMul:
		*q = gojq.Query{FuncDefs: q.FuncDefs, Term: call("_times", q.Left, q.Right).Term}
	case gojq.OpUpdateAdd:
		*q = gojq.Query{FuncDefs: q.FuncDefs, Term: call("_add_to", q.Left, q.Right).Term}
	case gojq.OpUpdateMul:
		*q = gojq.Query{FuncDefs: q.FuncDefs, Term: call("_multiply_by", q.Left, q.Right).Term}
	case gojq.OpAssign, gojq.OpModify, gojq.OpUpdateSub, gojq.OpUpdateDiv, gojq.OpUpdateMod, gojq.OpUpdateAlt:
		*q = gojq.Query{FuncDefs: q.FuncDefs, Left: call("_reaches", q.Left), Op: gojq.OpPipe, Right: &gojq.Query{Left: q.Left, Op: q.Op, Right: q.Right}}
	}
}

func call(name string, args ...*gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: args}}}
}

func pipe(left, right *gojq.Query) *gojq.Query {
	return &gojq.Query{Left: left, Op: gojq.OpPipe, Right: right}
}

// small passes on a value that is not too large to walk.
func small(value any, _ []any) any {
	if room := allowance(maxSize); !room.spend(value, 0) {
		return errTooLarge
	}
	return value
}

// fits is small for the top of a value alone, which is all that adding makes larger.
func fits(value any, _ []any) any {
	text, _ := value.(string)
	if items, _ := value.([]any); len(text)+valueSize*len(items) > maxSize {
		return errTooLarge
	}
	return value
}

// short passes on what is not too long a string to list the matches in.
func short(value any, _ []any) any {
	if s, ok := value.(string); ok && len(s) > maxSearched {
		return LimitError("lists the matches in a string of more than 512 KiB")
	}
	return value
}

// near passes on a path that does not take a huge array to reach.
func near(path any, _ []any) any {
	steps, _ := path.([]any)
	slots := 0.0
	for _, step := range steps {
		slots += max(0, toFloat(step))
	}
	if len(steps) > maxDepth || slots > maxSize/valueSize {
		return errTooLarge
	}
	return path
}

// repeats passes on its input unless its first argument, repeated as often as its second says, is too large.
func repeats(input any, args []any) any {
	if s, ok := args[0].(string); ok && float64(len(s))*toFloat(args[1]) > maxSize {
		return errTooLarge
	}
	return input
}

// toFloat returns 0 for what is not a number.
func toFloat(value any) float64 {
	if gojq.TypeOf(value) != "number" {
		return 0
	}
	f, _ := strconv.ParseFloat(Text(value), 64)
	return f
}

// allowance is how many more bytes of values may be walked.
type allowance int

func (a *allowance) spend(value any, depth int) bool {
	*a -= valueSize
	switch value := value.(type) {
	case string:
		*a -= allowance(len(value))
	case json.Number:
		*a -= allowance(len(value))
	case *big.Int:
		// Multiplying and printing take far more than linear time, so a digit weighs more than a letter.
		*a -= allowance(value.BitLen() * 64)
	case []any:
		for _, item := range value {
			if depth >= maxDepth || !a.spend(item, depth+1) {
				return false
			}
		}
	case map[string]any:
		for key, item := range value {
			if *a -= allowance(len(key)); depth >= maxDepth || !a.spend(item, depth+1) {
				return false
			}
		}
	}
	return *a >= 0
}
