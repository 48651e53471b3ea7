package marking

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	first  = "https://school.example/cs/2/#/puzzle/trip?do=deliver+a%3Eb+x,drop+b%3Ea+y,fire+a&at=12&fix=b"
	second = "http://127.0.0.1:8064/#/scene?title=Oh,+no&move=e4&at=2&do=deliver+a>b,fail-after+b>c+append"
)

func read(t *testing.T, text string) Sheet {
	t.Helper()
	sheet, err := ReadSheet("file", strings.NewReader(strings.NewReplacer("$1", first, "$2", second).Replace(text)))
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return sheet
}

// brief gives each entry on a line, with $1 and $2 for the two links.
func brief(sheet Sheet, withLines bool) string {
	var lines []string
	for _, e := range sheet.Entries {
		line := e.Student + "=" + strings.NewReplacer(first, "$1", second, "$2").Replace(e.Link)
		if e.Err != nil {
			line += e.Err.Error()
		}
		if withLines {
			line = fmt.Sprint(e.Line, " ", line)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestFilesAsTeachersSaveThemGiveTheSameLinksAndNames(t *testing.T) {
	const clean, want = "Núñez, Ana $1\nBen $2\n", "Núñez, Ana=$1\nBen=$2"
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Núñez, Ana\t" + first + "\r\nBen\t" + second + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":                              clean,
		"CRLF and a BOM":                     "\ufeffNúñez, Ana $1\r\n\r\nBen $2",
		"UTF-16":                             inUTF16,
		"CSV":                                "Name,Link\n\"Núñez, Ana\",\"$1\"\nBen,\"$2\"\n,\n",
		"CSV, bare links":                    "\"Núñez, Ana\",$1,7,dropped one\nBen,$2,fire drill,https://other.example/?a=1\n",
		"CSV, a later cell with a parameter": "\"Núñez, Ana\",$1,hello&x=1\nBen,$2,\n",
		"semicolons":                         "Name;Link;Mark\nNúñez, Ana;$1;7,5\nBen;$2;8\n",
		"TSV":                                "Student\tLink\tComment\nNúñez, Ana\t$1\tit was \"hard\"\nBen\t$2\t\n",
		"a form":                             "Timestamp,Email,Your name,Your link,Comment\n1/2/27 9:00,a@b.example,\"Núñez, Ana\",\"$1\",\"two\nlines\"\n1/2/27 9:05,b@b.example,Ben,\"$2\",\n",
		"name last":                          "Link,Name\n$1,\"Núñez, Ana\"\n$2,Ben\n",
		"angle brackets":                     "Núñez, Ana <$1>\nBen: <$2>.\n",
		"full stops":                         "Núñez, Ana: $1.\nBen - $2. Thanks!\n",
		"parentheses":                        "1. Núñez, Ana ($1)\n2. Ben ($2),\n",
		"Markdown":                           "- **Núñez, Ana**: [my run]($1)\n- [Ben]($2)\n",
		"Markdown, twice":                    "Núñez, Ana [$1]($1)\nBen `$2`\n",
		"Markdown table":                     "| Name | Link |\n| --- | --- |\n| Núñez, Ana | $1 |\n|Ben|$2|\n",
	} {
		if got := brief(read(t, text), false); got != want {
			t.Errorf("%s gives:\n%s", name, got)
		}
	}
}

func TestEachLinkKeepsItsLineAndItsStudent(t *testing.T) {
	for text, want := range map[string]string{
		"\n\nAna $1 and $2\n":                  "3 Ana=$1\n3 Ana=$2",
		"Ana,$1,$2\n":                          "1 Ana=$1\n1 Ana=$2",
		"Ana,\"$1\n$2\"\nBen,$1":               "1 Ana=$1\n2 Ana=$2\n3 Ben=$1",
		"\"Ana $1\nBen $2\n":                   "1 Ana=$1\n2 Ben=$2",
		"Name,Link,Comment\n,$1,easy":          "2 =$1",
		"$1":                                   "1 =$1",
		"Ana #/puzzle/trip.":                   "1 Ana=#/puzzle/trip",
		"Name,Link\nAna,\nBen,$1\nCy,too hard": "2 Ana=" + errNoLink.Error() + "\n3 Ben=$1\n4 Cy=" + errNoLink.Error(),

		strings.Repeat("x", MaxLineBytes) + " $1\nBen $2": "1 =the line is longer than 64 KiB\n2 Ben=$2",
	} {
		if got := brief(read(t, text), true); got != want {
			t.Errorf("%.40q gives:\n%s", text, got)
		}
	}
}

func TestWhatIsPassedOverIsWarnedOf(t *testing.T) {
	for text, want := range map[string][]string{
		"Name,Link\nAna,$1":   nil,
		"Student 1,\nAna,$1":  {"line 1 has no link, and is taken for a heading: Student 1"},
		"Week\x1b 3\nAna,$1":  {"line 1 has no link, and is taken for a heading: Week 3"},
		"N\xfa\xf1ez, Ana $1": {"it is not UTF-8, so some letters of the names are lost: save it as UTF-8"},
	} {
		if sheet := read(t, text); !slices.Equal(sheet.Warnings, want) || len(sheet.Entries) != 1 {
			t.Errorf("%q gives %+v", text, sheet)
		}
	}
}

func TestAFileThatCannotBeMarkedIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "has no link",
		"Name,Link\nAna,-": "has no link",
		"PK\x03\x04\x00":   "is not text",

		strings.Repeat("x", MaxFileBytes+1):           "larger than the limit of 16 MiB",
		strings.Repeat("#/puzzle/a\n", MaxEntries+50): "more than 20000 links",
	} {
		_, err := ReadSheet("file", strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}
