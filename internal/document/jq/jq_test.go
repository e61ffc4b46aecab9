package jq

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/itchyny/gojq"
)

const sample = `{"n":3,"s":"a-b","list":[3,1,2],"items":[{"id":1,"tags":["x"]},{"id":2,"tags":[]}],"big":12345678901234567890}`

func run(ctx context.Context, source string) ([]any, error) {
	program, err := Compile(source)
	if err != nil {
		return nil, err
	}
	return program.Run(ctx, sample)
}

func TestResultsAreGojqs(t *testing.T) {
	for _, source := range []string{
		`.n * 2, .s * 2, (1,2) * (3,4), {a:{b:1}} * {a:{c:2}}`, `def two: 2; two * two`, `.n *= .n | .n`, `.list[] *= (2,3) | .list`,
		`.list[5] = 1 | .list`, `.items[].id += 1 | .items`, `.items |= map(select(.id > 1)) | .items`, `(.a, .b) = (1,2) | [.a,.b]`, `.z //= 4 | .z`,
		`del(.items[] | select(.id == 1)) | .items`, `[path(.. | select(. == 1))]`, `.list - [1], .n - 1 - 1, .big - 1`, `pick(.items[1].id)`,
		`.list | sort, unique, min, max, add, add(.[] * 2), flatten, flatten(1), join("+"), index(1), contains([1])`,
		`.items | sort_by(-.id), group_by(.id), max_by(.id), tojson`, `"\(.list) \(.n * 2)", @base64 "\(.s)", (.list | @csv, format("tsv"))`,
		`setpath(["a", 2]; 1).a, (setpath(["a"], ["b"]; 1, 2) | [.a, .b])`, `try error("x") catch ., try error catch .n`, `reduce .list[] as $x (1; . * $x)`,
		`def sort: "mine"; sort`, `.s | gsub("-"; " ") | test("a b")`, `with_entries(select(.key == "n") | .value *= 2)`, `1, halt, 2`, `nan, [nan], infinite, 1e17, 0.1 + 0.2, "null", ("/w==" | @base64d)`, `(1,2) + (10,20) + .n, .list[0] += (1,2) | tojson`,
		`.s | [scan("\\w")], [splits("-")], sub("(?<l>a)"; .l + "!"; "g"), capture("(?<l>B)"; "i")`,
	} {
		got, err := run(t.Context(), source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		query, _ := gojq.Parse(source)
		inputs, _ := Decode(sample)
		var want []any
		for iter := query.Run(inputs[0]); ; {
			result, more := iter.Next()
			if _, failed := result.(error); !more || failed {
				break
			}
			want = append(want, result)
		}
		if !slices.EqualFunc(got, want, func(a, b any) bool { return Text(a) == Text(b) }) {
			t.Errorf("%s: got %s, want %s", source, Text(got), Text(want))
		}
	}
}

func TestNoWayOut(t *testing.T) {
	t.Setenv("SECRET", "x")
	if got, err := run(t.Context(), `$ENV.SECRET, env.SECRET`); err != nil || len(got) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
	for _, source := range []string{`input`, `[inputs]`, `input_filename`, `import "a" as a; .`, `include "a"; .`} {
		if got, err := run(t.Context(), source); err == nil {
			t.Errorf("%s gave %v", source, got)
		}
	}
}

// doubled is small, but takes for ever to walk.
const doubled = `reduce range(60) as $i (1; [., .]) | `

func TestEndlessProgramStopsWithItsContext(t *testing.T) {
	for _, source := range []string{
		`def f: f; f`, `last(repeat(1))`, `try until(false; .) catch 1`,
		doubled + `. == .`, doubled + `sort`, `reduce range(60) as $i (3; . * .)`,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := run(ctx, source)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestGreedyPrograms(t *testing.T) {
	for _, source := range []string{
		`"x" * 2e9`, `2e9 * "x"`, `.s *= 6e8`, `reduce range(60) as $i (.; .s += .s)`, `.list[5e8] = 1`, `.list[5e8] |= 1`, `setpath(["a", 5e8]; 1)`, `pick(.list[5e8])`,
		`("x" * 1e6) as $s | [range(1e4)] | join($s)`, `("x" * 1e6) as $s | [range(1e4) | $s] | add`,
		`reduce range(60) as $i ("x"; . + .)`, `reduce range(2e4) as $i (1; [.])`, `"x" * 7e7`, `"," * 3e6 | [.]`,
		`"x" * 1e7 | [scan(".")]`, doubled + `.`, doubled + `tojson`, doubled + `error`,
	} {
		_, err := run(t.Context(), source)
		if _, pastLimit := errors.AsType[LimitError](err); !pastLimit {
			t.Errorf("%s: got %v", source, err)
		}
	}
}
