package value

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxLeafLetters = 4000

// The structs of these packages are shown as they print. The fields of any other say more than its String does.
var printedPackages = []string{"time", "math/big", "net/netip", "net/url", "strings", "bytes", "regexp"}

// leafText returns what a [Tree] shows for a value that [follow] has returned, unless it shows the value's parts.
func leafText(v reflect.Value) (text string, isLeaf bool) {
	if !v.IsValid() {
		return "nil", true
	}
	own := v.Addr().Interface()
	_, isError := own.(error)
	_, prints := own.(fmt.Stringer)
	switch treatment := planOf(v.Type()).treatment; {
	case treatment == asPID:
		return v.FieldByName("Id").String(), true
	case treatment == opaque, treatment == ignored, treatment == asLock:
		return v.Type().String(), true
	case isError, prints && (v.Kind() != reflect.Struct || slices.Contains(printedPackages, v.Type().PkgPath())):
		return fmt.Sprint(own), true
	}
	switch v.Kind() {
	case reflect.Struct, reflect.Map, reflect.Array:
		return "", false
	case reflect.Slice:
		if v.Type().Elem() == reflect.TypeFor[byte]() {
			return strconv.Quote(string(v.Bytes())), true
		}
		return "", false
	case reflect.Func:
		return funcName(v), true
	default:
		return show(v, 0), true
	}
}

// funcName lets a tree show which behavior an actor has.
func funcName(f reflect.Value) string {
	if f.IsNil() {
		return "nil"
	}
	return "func " + strings.TrimSuffix(path.Base(runtime.FuncForPC(f.Pointer()).Name()), "-fm")
}

// shorten makes a text fit a leaf, which is never empty.
func shorten(text string) string {
	extra := utf8.RuneCountInString(text) - maxLeafLetters
	switch {
	case text == "":
		return `""`
	case extra > 0:
		return fmt.Sprintf("%.*s… and %d more characters", maxLeafLetters, text, extra)
	default:
		return text
	}
}
