package question

import "testing"

func TestWhen(t *testing.T) {
	when := func(program string) question { return asking("when", program) }
	run := jsonPage(`{"done":true,"name":"Build","jobs":[{"ok":false},{"ok":true}],"n":0}`)
	try(t, map[string]example{
		"nothing":             {when("empty"), run, notYet, `"name":"Build"`},
		"null":                {when(".missing"), run, notYet, ""},
		"false":               {when(".done | not"), run, notYet, ""},
		"true":                {when(".done"), run, met, "This is now true: .done"},
		"zero":                {when(".n"), run, met, "0"},
		"an empty string":     {when(`""`), run, met, "This is now true"},
		"a string":            {when(`"\(.name) is done"`), run, met, "\nBuild is done"},
		"an object":           {when("{name}"), run, met, `{"name":"Build"}`},
		"one of several":      {when(".jobs[].ok"), run, met, ""},
		"after jq":            {when(`. == "Build"`).jq(".name"), run, met, ""},
		"after select":        {when(".n > 1").in("pre"), htmlPage(`<pre>{"n": 2}</pre>`), met, ""},
		"output":              {when(". > 1"), output("2\n"), met, ""},
		"not JSON":            {when("true"), htmlPage("<p>Open"), "not JSON", "when"},
		"no output":           {when("true"), output(""), "not JSON", "empty"},
		"it fails":            {when(".name.x"), run, "jq failed", `when ".name.x"`},
		"it is greedy":        {when(`[repeat("x" * 100000)]`), run, "jq too large", "memory"},
		"a failed service":    {when(`.state != "running"`), jsonPage(`{"error":"slow down"}`), "error page", ""},
		"only a message":      {when(`.state != "open"`), jsonPage(`{"message":"Slow down","documentation_url":"/limits"}`), "error page", "Slow down"},
		"a message awaited":   {when(`.message == "done"`), jsonPage(`{"message":"done"}`), met, ""},
		"a message beside it": {when(`.state != "open"`), jsonPage(`{"state":"closed","message":"Bye"}`), met, ""},
		"an error awaited":    {when(".error"), jsonPage(`{"error":"slow down"}`), met, "slow down"},
	})
}

func TestWhensLinkIsItsLastWord(t *testing.T) {
	for program, want := range map[string]string{
		`"Done: https://ci.example/1"`: "https://ci.example/1", `"https://a.example is up"`: "", `"javascript:alert(1)"`: "", `"x" != "https://a.example" #  https://b.example`: "",
	} {
		if v, _, _ := ask(t, asking("when", program), output("1"), Baseline{}); !v.Met || v.Link != want {
			t.Errorf("%s: got %+v", program, v)
		}
	}
}

func TestAProgramThatReadsTheClockIsAlwaysRun(t *testing.T) {
	for q, want := range map[*question]bool{
		new(asking("when", ".known")): true, new(asking("when", "now > .at")): false, new(above(0).jq("now - .at")): false,
	} {
		if _, stands := q.Standing(Result{}, Baseline{}); stands != want {
			t.Errorf("%+v: its answer stands: %v", q, stands)
		}
	}
}
