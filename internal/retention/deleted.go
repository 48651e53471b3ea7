package retention

import (
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
)

// AnonymousDeletion returns an encoded change of any format, without a deleted game's names and tags.
func AnonymousDeletion(stored []byte) []byte {
	return rewrite(stored, &journalv1.Change{}, func(change *journalv1.Change) proto.Message {
		actors.Anonymize(change)
		return change
	})
}

// AnonymousTombstone returns an encoded tombstone of any format, without its game's names and tags.
func AnonymousTombstone(stored []byte) []byte {
	return rewrite(stored, &journalv1.Entry{}, func(entry *journalv1.Entry) proto.Message { return actors.Tombstone(entry) })
}

// AnonymousPage is [AnonymousDeletion] for an encoded page of changes.
func AnonymousPage(stored []byte) []byte {
	return rewrite(stored, &journalv1.Changes{}, func(page *journalv1.Changes) proto.Message {
		for _, change := range page.Changes {
			actors.Anonymize(change)
		}
		return page
	})
}

// rewrite leaves a damaged record as it is, so that it is still seen to be damaged.
func rewrite[M proto.Message](stored []byte, into M, change func(M) proto.Message) []byte {
	if proto.Unmarshal(stored, into) != nil {
		return stored
	}
	value, _ := proto.Marshal(change(into)) // what has been decoded can be encoded
	return value
}
