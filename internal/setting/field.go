package setting

import "reflect"

// Field is one setting of a channel or the model.
type Field struct {
	Key string
	// Target points to where the value is kept.
	Target any
}

// Fields lists the settings of a pointer to a struct: its fields that have a yaml tag.
func Fields(settings any) []Field {
	var fields []Field
	for field, value := range reflect.ValueOf(settings).Elem().Fields() {
		if key := field.Tag.Get("yaml"); key != "" {
			fields = append(fields, Field{Key: key, Target: value.Addr().Interface()})
		}
	}
	return fields
}
