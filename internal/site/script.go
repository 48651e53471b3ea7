package main

import (
	"encoding/ascii85"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// dataScript makes a script that hands a JSON value to the page's api/files.ts.
//
// All the site's data comes as scripts. A page in a sandboxed frame, or one that is opened from a disk,
// may load a script but may not fetch a file. The script is ASCII, so the character set that a host names does not matter.
func dataScript(value []byte) []byte {
	script := []byte("document.currentScript.data = ")
	for _, unit := range utf16.Encode([]rune(string(value))) {
		if unit < utf8.RuneSelf {
			script = append(script, byte(unit))
		} else {
			script = fmt.Appendf(script, `\u%04x`, unit)
		}
	}
	return append(script, ";\n"...)
}

// plainDigits writes out Ascii85's short form of zero, and replaces the two digits that a string would have to escape.
var plainDigits = strings.NewReplacer("z", "!!!!!", `"`, "v", `\`, "w")

// binaryScript is a [dataScript] of bytes in Ascii85, which adds a quarter to their size. Base64 would add a third.
func binaryScript(data []byte) []byte {
	digits := make([]byte, ascii85.MaxEncodedLen(len(data)))
	digits = digits[:ascii85.Encode(digits, data)]
	return dataScript([]byte(`"` + plainDigits.Replace(string(digits)) + `"`))
}
