package jq

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/itchyny/gojq"
)

// SizeError says that a program's answer hangs on a comparison such as null < 300, which jq takes to be true.
type SizeError string

func (e SizeError) Error() string { return string(e) }

// order answers a program's <, <=, > and >=.
type order struct {
	// guess is the answer for values of two types, and doubt names the last such pair.
	guess bool
	doubt SizeError
}

// runStrictly gives the results that come whichever way a comparison of two types is answered,
// so that one item with no price does not hold up another.
func (j job) runStrictly() outcome {
	no := &order{guess: false}
	o := j.runWith(no)
	if no.doubt == "" || o.Failure != nil {
		return o
	}
	other := j.runWith(&order{guess: true})
	isFalse := func(r result) bool { return r == result{Text: "false"} }
	either := map[result]bool{}
	for _, r := range slices.DeleteFunc(other.Results, isFalse) {
		either[r] = true
	}
	o.Results = slices.DeleteFunc(o.Results, isFalse)
	anyYes := len(o.Results)+len(either) > 0 || other.Failure != nil
	if o.Results = slices.DeleteFunc(o.Results, func(r result) bool { return !either[r] }); len(o.Results) == 0 && anyYes {
		return failed(no.doubt, false)
	}
	return o
}

const orderFunction = "_apollo_order"

// comparisons give each operator's answer for less, equal and greater.
var comparisons = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
}

// takeOver makes the query's comparisons calls of a function, and returns that.
func (o *order) takeOver(query *gojq.Query) gojq.CompilerOption {
	eachQuery(reflect.ValueOf(query), func(q *gojq.Query) {
		if q.Left == nil {
			return
		}
		if _, compares := comparisons[q.Op.String()]; compares {
			operator := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeString, Str: &gojq.String{Str: q.Op.String()}}}
			call := &gojq.Func{Name: orderFunction, Args: []*gojq.Query{q.Left, q.Right, operator}}
			*q = gojq.Query{FuncDefs: q.FuncDefs, Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: call}}
		}
	})
	return gojq.WithFunction(orderFunction, 3, 3, func(_ any, args []any) any {
		if left, right := gojq.TypeOf(args[0]), gojq.TypeOf(args[1]); left != right || left == "null" {
			o.doubt = SizeError(fmt.Sprintf("compares the sizes of a %s and a %s, which have no order", left, right))
			return o.guess
		}
		operator, _ := args[2].(string)
		return comparisons[operator][gojq.Compare(args[0], args[1])+1]
	})
}

// eachQuery visits the queries in a syntax tree, innermost first. Package gojq has no way to walk one.
func eachQuery(v reflect.Value, visit func(*gojq.Query)) {
	switch v.Kind() {
	case reflect.Pointer:
		if eachQuery(v.Elem(), visit); !v.IsNil() {
			if q, ok := v.Interface().(*gojq.Query); ok {
				visit(q)
			}
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			eachQuery(field, visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			eachQuery(v.Index(i), visit)
		}
	}
}
