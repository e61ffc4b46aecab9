package secret

import (
	"cmp"
	"reflect"
	"strconv"
)

// Hidden returns a copy of value with the secrets hidden in every exported text, however deep,
// and with no *float64 that spells one. So a new field is safe unless its tag says otherwise:
//
//	secret:"sealed"  a later check compares it with a page, so Opened must be able to restore it
//	secret:"none"    it is a hash or a word of our own, which hiding could only damage
func Hidden[T any](v *Values, value T) T {
	if len(v.known()) > 0 {
		rewriter{shown: v.Hide, sealed: v.seal}.rewrite(reflect.ValueOf(&value).Elem(), "")
	}
	return value
}

// Opened returns a copy of value with what Hidden sealed put back.
func Opened[T any](v *Values, value T) T {
	if v != nil {
		rewriter{shown: func(text string) string { return text }, sealed: v.open}.rewrite(reflect.ValueOf(&value).Elem(), "")
	}
	return value
}

// packer is a struct that keeps a text in a form in which it cannot be searched.
type packer interface {
	RewritePacked(change func(string) string)
}

type rewriter struct{ shown, sealed func(string) string }

// rewrite changes at, and copies whatever that points to first, since others may share it.
func (r rewriter) rewrite(at reflect.Value, tag string) {
	change := r.shown
	if tag == "sealed" {
		change = r.sealed
	}
	copied := func(from reflect.Value) reflect.Value {
		to := reflect.New(from.Type()).Elem()
		to.Set(from)
		r.rewrite(to, tag)
		return to
	}
	switch kind := at.Kind(); {
	case tag == "none", at.IsZero():
	case kind == reflect.String:
		at.SetString(change(at.String()))
	case kind == reflect.Struct:
		for field, value := range at.Fields() {
			if field.IsExported() || field.Anonymous && value.Kind() == reflect.Struct {
				r.rewrite(value, cmp.Or(field.Tag.Get("secret"), tag))
			}
		}
		if at.CanInterface() {
			if p, ok := at.Addr().Interface().(packer); ok {
				p.RewritePacked(change)
			}
		}
	case kind == reflect.Pointer && at.Elem().CanFloat():
		if number := strconv.FormatFloat(at.Elem().Float(), 'f', -1, 64); change(number) != number {
			at.SetZero()
		}
	case kind == reflect.Pointer:
		at.Set(copied(at.Elem()).Addr())
	case kind == reflect.Interface:
		at.Set(copied(at.Elem()))
	case kind == reflect.Slice && at.Type().Elem().Kind() == reflect.Uint8:
		at.SetBytes([]byte(change(string(at.Bytes()))))
	case kind == reflect.Slice:
		at.Set(reflect.AppendSlice(reflect.MakeSlice(at.Type(), 0, at.Len()), at))
		fallthrough
	case kind == reflect.Array:
		for i := range at.Len() {
			r.rewrite(at.Index(i), tag)
		}
	case kind == reflect.Map:
		rewritten := reflect.MakeMap(at.Type())
		for key, value := range at.Seq2() {
			rewritten.SetMapIndex(copied(key), copied(value))
		}
		at.Set(rewritten)
	}
}
