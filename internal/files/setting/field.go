package setting

import (
	"reflect"
	"slices"
	"strings"
)

// Field is one setting of a channel or the model. The reader of config.yaml and
// the form in Settings both follow from the tags of its struct field:
//
//	Token string `yaml:"token" label:"Token" example:"tk_example" help:"From the account page." is:"required,secret"`
type Field struct {
	Key string
	// Target points to where the value is kept.
	Target any

	Label, Help string
	// Example is a valid value.
	Example string
	// Choices, if any, are what the form offers. The first is what no value means.
	Choices []string

	Required bool
	// Secret is kept in the keychain, and never shown.
	Secret bool
	// Address says where the secrets are sent.
	Address bool
	// Topic is an address whose last step is made up at random, and which a phone must be given.
	Topic bool
	// Rare stays out of the way.
	Rare bool
	// FileOnly is a command, which only config.yaml may set.
	FileOnly bool
}

// Fields lists the settings of a pointer to a struct: its fields that have a yaml tag.
func Fields(settings any) []Field {
	var fields []Field
	for field, value := range reflect.ValueOf(settings).Elem().Fields() {
		tag := field.Tag.Get
		if tag("yaml") == "" {
			continue
		}
		is := func(trait string) bool { return slices.Contains(strings.Split(tag("is"), ","), trait) }
		fields = append(fields, Field{
			Key: tag("yaml"), Target: value.Addr().Interface(),
			Label: tag("label"), Help: tag("help"), Example: tag("example"), Choices: strings.Fields(tag("choices")),
			Required: is("required"), Secret: is("secret"), Address: is("address"), Topic: is("topic"), Rare: is("rare"), FileOnly: is("fileonly"),
		})
	}
	return fields
}

// Copy returns a pointer to a shallow copy of the struct that settings points to.
func Copy[T any](settings T) T {
	original := reflect.ValueOf(settings).Elem()
	duplicate := reflect.New(original.Type())
	duplicate.Elem().Set(original)
	return duplicate.Interface().(T)
}
