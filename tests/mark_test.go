package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const solvedStandoff = "https://school.example/cs/#/puzzle/standoff?do=fire+coordinator%2Cdeliver+clock%3Ecoordinator+next_order" +
	"%2Cdeliver+coordinator%3Ea1+moveto%2Cdeliver+coordinator%3Ea8+moveto&at=4"

func TestMarkPrintsATableOfAClass(t *testing.T) {
	t.Parallel()
	cmd := command(t, "mark", "-")
	cmd.Stdin = strings.NewReader("\ufeffTime,Name,Link,Comment\r\n" +
		`9:00,"Núñez, Ana",` + solvedStandoff + "&fix=a,easy\r\n" +
		"9:05,Ben," + solvedStandoff + "&fix=c,\r\n" +
		"9:10,Cy,https://school.example/cs/#/puzzle/tickets?at=10,\r\n")
	output, err := cmd.CombinedOutput()
	const want = `LINE  NAME        PUZZLE    STEPS  PAR  FIX       RESULT
-:2   Núñez, Ana  standoff  4      4    a, right  broken and mended
-:3   Ben         standoff  4      4    c, wrong  broken, not mended
-:4   Cy          tickets   -      -    -         not broken: no check is broken by step 10

2 broken (1 mended), 1 not broken, 0 not marked.
`
	if err != nil || string(output) != want {
		t.Errorf("%v:\n%s", err, output)
	}
}

func TestMarkGoesOnAfterABadLineOrFileAndFails(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	good, bad := filepath.Join(folder, "good.txt"), filepath.Join(folder, "bad.txt")
	for path, text := range map[string]string{good: "Ben " + solvedStandoff, bad: "\nAna #/puzzle/nothing\nBen " + solvedStandoff} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ args, want []string }{
		{[]string{"mark", bad}, []string{"bad.txt:2", `not marked: no puzzle is called "nothing"`, "1 broken (0 mended), 0 not broken, 1 not marked."}},
		{[]string{"mark", filepath.Join(folder, "missing.txt"), good}, []string{"missing.txt", "1 broken (0 mended), 0 not broken, 0 not marked."}},
		{[]string{"mark"}, []string{"usage: boardd mark FILE..."}},
	} {
		output, ok := run(t, c.args...)
		contains(t, output, c.want...)
		if ok {
			t.Errorf("%v succeeds", c.args)
		}
	}
}
