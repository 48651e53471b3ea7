package value

import (
	"reflect"
	"sync"
	"unsafe"
)

// ancestor is memory that was passed on the way from the root of a [Tree].
type ancestor struct {
	at     unsafe.Pointer
	of     reflect.Type
	length int // of a slice, since a shorter one may begin at the same place
	above  *ancestor
}

// follow passes through pointers, interfaces and atomic values, to what they hold.
// That is addressable, or else it is the zero Value, which stands for nil.
func follow(v reflect.Value, above *ancestor) (end reflect.Value, passed *ancestor, isCycle bool) {
	for v.IsValid() {
		v = addressable(v)
		here, refers := reference(v)
		if refers {
			if above.includes(here) {
				return v, above, true
			}
			here.above = above
			above = &here
		}
		inner, wraps := unwrap(v)
		if !wraps {
			break
		}
		v = inner
	}
	return v, above, false
}

func reference(v reflect.Value) (ancestor, bool) {
	switch {
	case v.Kind() == reflect.Pointer, v.Kind() == reflect.Map:
		return ancestor{at: v.UnsafePointer(), of: v.Type()}, !v.IsNil()
	case v.Kind() == reflect.Slice:
		return ancestor{at: v.UnsafePointer(), of: v.Type(), length: v.Len()}, v.Len() > 0
	default:
		return ancestor{}, false
	}
}

func (a *ancestor) includes(other ancestor) bool {
	for ; a != nil; a = a.above {
		if a.at == other.at && a.of == other.of && a.length == other.length {
			return true
		}
	}
	return false
}

func unwrap(v reflect.Value) (inner reflect.Value, wraps bool) {
	switch {
	case v.Kind() == reflect.Pointer, v.Kind() == reflect.Interface:
		return v.Elem(), true
	case planOf(v.Type()).treatment == asSyncMap:
		entries := map[any]any{}
		for key, held := range v.Addr().Interface().(*sync.Map).Range {
			entries[key] = held
		}
		return reflect.ValueOf(entries), true
	case v.Type().PkgPath() == "sync/atomic" && v.Addr().MethodByName("Load").IsValid():
		return v.Addr().MethodByName("Load").Call(nil)[0], true
	default:
		return v, false
	}
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// fieldOf returns a field of an addressable struct, which may be used as if it were exported.
func fieldOf(v reflect.Value, index int) reflect.Value {
	f := v.Field(index)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}
