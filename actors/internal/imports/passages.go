package imports

import (
	"strings"

	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// A live file is imported hundreds of times, and little of it changes each
// time. So a score is stored as the passages by which it follows from the last.

// passagesOf describes a score in terms of the previous one, line by line.
func passagesOf(previous, score string) []*journalv1.Passage {
	offsets, offset := map[string]int{}, 0
	for line := range strings.Lines(previous) {
		offsets[line] = offset
		offset += len(line)
	}
	last := &journalv1.Passage{}
	passages := []*journalv1.Passage{last}
	textStart, textEnd := 0, 0 // The last passage's new text is this part of the score.
	for line := range strings.Lines(score) {
		found, known := offsets[line]
		switch {
		case textStart == textEnd && strings.HasPrefix(previous[last.Offset+last.Length:], line):
			last.Length += uint32(len(line))
			textStart += len(line)
		case known:
			last = &journalv1.Passage{Offset: uint32(found), Length: uint32(len(line))}
			passages = append(passages, last)
			textStart = textEnd + len(line)
		}
		textEnd += len(line)
		last.Text = score[textStart:textEnd]
	}
	return passages
}

// joinPassages is the inverse of passagesOf. Of damaged passages it makes some text, which its digest then shows to be wrong.
func joinPassages(previous string, passages []*journalv1.Passage) string {
	var score strings.Builder
	for _, passage := range passages {
		rest := previous[min(uint64(passage.Offset), uint64(len(previous))):]
		score.WriteString(rest[:min(uint64(passage.Length), uint64(len(rest)))])
		score.WriteString(passage.Text)
	}
	return score.String()
}
