package cli

import (
	"strings"
	"testing"

	"apollobar/internal/question"
)

func TestEveryKeyOfAQuestionIsAFlagOfAdd(t *testing.T) {
	flags := new(cli).add().Flags()
	for _, key := range question.Keys() {
		name := strings.NewReplacer("_", "-", "headers", "header").Replace(key.Name)
		if flag := flags.Lookup(name); flag == nil || flag.Usage != key.Help {
			t.Errorf("%s has the flag %+v", key.Name, flag)
		}
	}
}
