package value

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"
)

const (
	maxDepth    = 5
	maxElements = 16
	maxLetters  = 400
)

// Words returns a message's name, which is that of its type, and its content.
func Words(message any) (name, detail string) {
	if err, ok := message.(error); ok {
		return "error", clip(fmt.Sprint(err))
	}
	t := reflect.TypeOf(message)
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || t.PkgPath() == "" { // a string or a number is its own name
		return strings.Trim(Print(message), `"`), ""
	}
	name, _, _ = strings.Cut(t.Name(), "[")
	return name, Print(message)
}

// Print returns a value's content on one line. It leaves out the fields that
// are zero, except plain integers: a balance of 0 is news.
func Print(v any) string {
	text := show(reflect.ValueOf(v), 0)
	if strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
		text = text[1 : len(text)-1]
	}
	return clip(text)
}

func clip(text string) string {
	if letters := []rune(text); len(letters) > maxLetters {
		text = string(letters[:maxLetters]) + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

func show(v reflect.Value, depth int) string {
	if !v.IsValid() || ((v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil()) {
		return "nil"
	}
	if own, ok := ownWords(v); ok {
		return own
	}
	switch v.Kind() {
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return v.Kind().String()
	case reflect.Interface:
		return show(v.Elem(), depth)
	case reflect.Pointer, reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
		if depth > maxDepth {
			return "…"
		}
		return showParts(v, depth)
	default:
		return fmt.Sprint(v)
	}
}

// ownWords asks a value how it prints.
func ownWords(v reflect.Value) (string, bool) {
	switch {
	case v.Type() == reflect.TypeFor[actor.PID]():
		return v.FieldByName("Id").String(), true
	case v.CanInterface():
	case v.Type() == reflect.TypeFor[time.Time]() && v.CanAddr():
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	case v.CanInt(): // a copy of an unexported field may be asked
		v = reflect.ValueOf(v.Int()).Convert(v.Type())
	case v.CanUint():
		v = reflect.ValueOf(v.Uint()).Convert(v.Type())
	default:
		return "", false
	}
	switch own := v.Interface().(type) {
	case proto.Message: // whose String changes from build to build
		return "", false
	case error, fmt.Stringer:
		return fmt.Sprint(own), true
	default:
		return "", false
	}
}

func showParts(v reflect.Value, depth int) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		return show(v.Elem(), depth+int(Bit(v.Elem().Kind() != reflect.Struct)))
	case reflect.Struct:
		for _, f := range planOf(v.Type()).fields {
			if field := v.Field(f.index); !field.IsZero() || field.Type().PkgPath() == "" && field.CanInt() && !isGenerated(v) {
				parts = append(parts, v.Type().Field(f.index).Name+": "+show(field, depth+1))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			parts = append(parts, show(entries.Key(), depth+1)+": "+show(entries.Value(), depth+1))
		}
		slices.Sort(parts)
	default:
		for i := range min(v.Len(), maxElements) {
			parts = append(parts, show(v.Index(i), depth+1))
		}
	}
	if v.Len() > maxElements {
		parts = append(parts[:maxElements], "…")
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func isGenerated(v reflect.Value) bool { return len(planOf(v.Type()).fields) < v.NumField() }
