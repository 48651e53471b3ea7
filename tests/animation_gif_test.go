package tests

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"slices"
	"time"
)

// film is pictures of one size, which become an animated GIF.
type film struct {
	pictures []*image.RGBA
	delays   []int // in hundredths of a second
}

func (f *film) add(picture *image.RGBA, shownFor time.Duration) {
	f.pictures = append(f.pictures, picture)
	f.delays = append(f.delays, 0)
	f.holdLast(shownFor)
}

// holdLast sets how long the latest picture is shown.
func (f *film) holdLast(shownFor time.Duration) {
	f.delays[len(f.delays)-1] = int(shownFor / (10 * time.Millisecond))
}

// encode keeps of each picture only the pixels that differ from the one before. The others are transparent, and so compress well.
func (f *film) encode() ([]byte, error) {
	bounds, palette := f.pictures[0].Rect, f.palette()
	animation := &gif.GIF{Delay: f.delays, Config: image.Config{ColorModel: palette, Width: bounds.Dx(), Height: bounds.Dy()}}
	shown, nearest := image.NewPaletted(bounds, palette), map[color.RGBA]uint8{}
	for _, picture := range f.pictures {
		frame, changed := image.NewPaletted(bounds, palette), image.Rectangle{}
		for y := range bounds.Dy() {
			for x := range bounds.Dx() {
				pixel := picture.RGBAAt(x, y)
				if nearest[pixel] == 0 {
					nearest[pixel] = uint8(1 + palette[1:].Index(pixel))
				}
				if index := nearest[pixel]; index != shown.ColorIndexAt(x, y) {
					shown.SetColorIndex(x, y, index)
					frame.SetColorIndex(x, y, index)
					changed = changed.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
		// A frame may not be empty.
		animation.Image = append(animation.Image, frame.SubImage(cmp.Or(changed, image.Rect(0, 0, 1, 1))).(*image.Paletted))
		animation.Disposal = append(animation.Disposal, gif.DisposalNone)
	}
	var encoded bytes.Buffer
	err := gif.EncodeAll(&encoded, animation)
	return encoded.Bytes(), err
}

// palette begins with the transparent colour. The commonest colours follow, without those that are much like an earlier one.
func (f *film) palette() color.Palette {
	const maxColors, minDistance = 128, 14
	counts := map[color.RGBA]int{}
	for _, picture := range f.pictures {
		for y := range picture.Rect.Dy() {
			for x := range picture.Rect.Dx() {
				counts[picture.RGBAAt(x, y)]++
			}
		}
	}
	commonestFirst := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	palette := color.Palette{color.Transparent}
	for _, candidate := range commonestFirst {
		isAlike := func(chosen color.Color) bool { return distance(candidate, chosen.(color.RGBA)) < minDistance }
		if len(palette) < maxColors && !slices.ContainsFunc(palette[1:], isAlike) {
			palette = append(palette, candidate)
		}
	}
	return palette
}

func distance(a, b color.RGBA) int {
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return apart(a.R, b.R) + apart(a.G, b.G) + apart(a.B, b.B)
}
