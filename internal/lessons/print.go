package lessons

import (
	"fmt"
	"strings"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// minBurst is how long an exchange with many squares must be to be told in one line.
const minBurst = 16

// Entry is a line of the story: a note, or a message.
type Entry struct {
	Note    string
	Message *boarddv1.Message
}

func isSyncing(m *boarddv1.Message) bool {
	return m.GetName() == "changed" || (m.GetName() == "replace" && m.GetSender() == "coordinator")
}

// Story returns the notes and the messages in order, with the syncing of a whole board as one message.
func (r *Run) Story() (story []Entry) {
	all := r.entries
	for len(all) > 0 {
		n := 0
		for n < len(all) && isSyncing(all[n].Message) {
			n++
		}
		if n < minBurst {
			story, all = append(story, all[0]), all[1:]
			continue
		}
		story, all = append(story, Entry{Message: &boarddv1.Message{
			Stamp: all[0].Message.Stamp, Sender: "coordinator", Receiver: "squares", Name: "replace", Detail: fmt.Sprintf("and answers, %d in all", n),
		}}), all[n:]
	}
	return story
}

// Label is a message without its two ends.
func Label(m *boarddv1.Message) string {
	text := strings.TrimSpace(m.Name + " " + m.Detail)
	if m.Fate != "" {
		text += " [" + m.Fate + "]"
	}
	if m.Ignored != "" {
		text += " [ignored: " + m.Ignored + "]"
	}
	return text
}

// Line is a message as a line of a transcript, with its stamp first.
func Line(m *boarddv1.Message) string {
	return fmt.Sprintf("%-5s %11s -> %-11s  %s\n", m.Stamp, m.Sender, m.Receiver, Label(m))
}

// Transcript tells the whole run, and ends with what the squares hold.
func (r *Run) Transcript() string {
	var text strings.Builder
	if r.broken {
		fmt.Fprintf(&text, "# %s\n", safeguardOff(r.Safeguard))
	}
	for _, e := range r.Story() {
		if e.Message == nil {
			fmt.Fprintf(&text, "# %s\n", e.Note)
		} else {
			text.WriteString(Line(e.Message))
		}
	}
	for _, unread := range r.unread {
		text.WriteString(strings.TrimSuffix(Line(unread), "\n") + " [unread]\n")
	}
	if r.picture != "" {
		text.WriteString(r.picture + "\n")
	}
	return text.String() + r.verdict + "\n"
}

func draw(squares board.Quad) string {
	var text strings.Builder
	for rank := 7; rank >= 0; rank-- {
		fmt.Fprint(&text, rank+1)
		for file := range 8 {
			fmt.Fprintf(&text, " %c", squares.At(piece.At(file, rank)).Letter())
		}
		text.WriteByte('\n')
	}
	return text.String() + "  a b c d e f g h"
}
