// This is somebody else's program, in a module of its own. It adds a watch to the
// folder "apollo", runs it, and prints what came of it.
package main

import (
	"context"
	"fmt"
	"log"

	"apollobar/dispatcher"
)

func main() {
	dispatcher.RunIfSender()
	d, err := dispatcher.Open("apollo", dispatcher.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer d.Close()
	do := func(req dispatcher.Request) dispatcher.Reply {
		reply, err := d.Do(context.Background(), req)
		if err != nil {
			log.Fatal(err)
		}
		return reply
	}

	draft := dispatcher.Detail{}.Draft
	draft.ID, draft.Run = "job", "exit 7"
	fmt.Println(do(dispatcher.Request{Action: dispatcher.Try, Draft: &draft}).Check.Failure.Text)

	draft.Run, draft.Below = "echo 250", "300"
	w, err := draft.Watch(d.Snapshot().Now.Location())
	fmt.Println(w.Run, w.Condition.Kind, w.Condition.Number, err)
	trial := do(dispatcher.Request{Action: dispatcher.Try, Draft: &draft}).Check
	fmt.Println(trial.Met, *trial.Value)
	fmt.Println(do(dispatcher.Request{Action: dispatcher.Add, Draft: &draft, Memory: &trial.Memory}).Watch.Status)
	fmt.Println(do(dispatcher.Request{Action: dispatcher.Run, ID: "job"}).Watch.Status)
}
