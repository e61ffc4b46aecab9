package setting

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
)

// Field is a setting of a channel or the model, whose Key is in the tags of a struct field:
//
//	Token string `yaml:"token" label:"Token" example:"tk_example" help:"From the account page." is:"required,secret"`
//
// The first of any choices is what no value means.
type Field struct {
	Key
	// Target points to where the value is kept.
	Target any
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
		f := Field{Key{
			Name: tag("yaml"), Label: tag("label"), Hint: tag("help"), Example: tag("example"),
			Required: is("required"), Secret: is("secret"), Address: is("address"), Topic: is("topic"), Rare: is("rare"), Command: is("fileonly"),
		}, value.Addr().Interface()}
		for choice := range strings.FieldsSeq(tag("choices")) {
			f.Choices = append(f.Choices, Choice{Value: choice})
		}
		switch f.Target.(type) {
		case *[]string:
			f.Takes = Names
		case *http.Header:
			f.Takes = Headers
		}
		fields = append(fields, f)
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
