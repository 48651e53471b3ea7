package value

import (
	"reflect"
	"time"
	"unsafe"
)

// Image is a copy of all the memory that a value reaches. It is written back
// to the same addresses, so every pointer into that memory stays right.
type Image struct {
	root   unsafe.Pointer // of a value that is a pointer
	of     reflect.Type
	blocks []savedBlock
	maps   []entries
	// partial says that the value has a part which cannot be written back.
	partial bool
}

type savedBlock struct {
	block
	content reflect.Value // a slice
}

// entries are a map, and a copy of its keys and its values as two slices.
type entries struct {
	original, keys, values reflect.Value
}

// Save is [State], and also returns an image of the value, or nil if a part of it cannot be copied.
func Save(v any, now time.Time) (Digest, *Image) {
	image := &Image{root: rootOf(v), of: reflect.TypeOf(v)}
	d := (&walker{now: now, aliases: true, image: image}).digest(v)
	if d.Opaque || image.partial {
		return d, nil
	}
	return d, image
}

func rootOf(v any) unsafe.Pointer {
	if root := reflect.ValueOf(v); root.Kind() == reflect.Pointer {
		return root.UnsafePointer()
	}
	return nil
}

func (image *Image) keepBlock(b block) {
	content := reflect.MakeSlice(b.of.slice(), b.count, b.count)
	reflect.Copy(content, reflect.SliceAt(b.of.of, b.at, b.count))
	image.blocks = append(image.blocks, savedBlock{b, content})
}

func entriesOf(p *plan, m reflect.Value) entries {
	n := m.Len()
	e := entries{reflect.ValueOf(m.Interface()), reflect.MakeSlice(p.key().slice(), n, n), reflect.MakeSlice(p.element().slice(), n, n)}
	for i, each := 0, m.MapRange(); each.Next(); i++ {
		e.keys.Index(i).SetIterKey(each)
		e.values.Index(i).SetIterValue(each)
	}
	return e
}

// Restore puts a value back as it was. It may be another instance of the same
// type, as an actor is after a restart. Then Restore reports that it may have moved,
// and the caller must test the result. What has not changed is not written,
// since other goroutines may be reading it.
func (image *Image) Restore(v any) (moved bool) {
	if reflect.TypeOf(v) != image.of {
		return true
	}
	for _, b := range image.blocks {
		if b.at == image.root {
			b.at = rootOf(v)
		}
		if !sameBytes(b.at, b.content.UnsafePointer(), uintptr(b.count)*b.of.size) {
			reflect.Copy(reflect.SliceAt(b.of.of, b.at, b.count), b.content)
		}
	}
	for _, e := range image.maps {
		if e.unchanged() {
			continue
		}
		e.original.Clear()
		for i := range e.keys.Len() {
			e.original.SetMapIndex(e.keys.Index(i), e.values.Index(i))
		}
	}
	return image.root == nil || image.root != rootOf(v)
}

func (e entries) unchanged() bool {
	if e.original.Len() != e.keys.Len() {
		return false
	}
	now := reflect.New(e.values.Type().Elem())
	for i := range e.keys.Len() {
		value := e.original.MapIndex(e.keys.Index(i))
		if !value.IsValid() {
			return false
		}
		now.Elem().Set(value)
		if !sameBytes(now.UnsafePointer(), e.values.Index(i).Addr().UnsafePointer(), value.Type().Size()) {
			return false
		}
	}
	return true
}

func sameBytes(a, b unsafe.Pointer, size uintptr) bool {
	return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
}

// Identical reports whether two values are the same bit for bit, which also compares functions.
func Identical[T any](a, b *T) bool {
	return sameBytes(unsafe.Pointer(a), unsafe.Pointer(b), unsafe.Sizeof(*a))
}
