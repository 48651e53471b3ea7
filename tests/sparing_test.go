package tests

import "testing"

func TestDeleteSparesUnfinishedGamesUnlessAskedForThem(t *testing.T) {
	t.Parallel()
	s := serve(t) // with demo and lab, which are unfinished too
	s.says(
		[2]string{"new untimed --white Ada", "untimed"}, [2]string{"move untimed e4 e5", "e5"},
		[2]string{"new seated --white Ada --seated --time 5+3", "seated"},
		[2]string{"new resigned --white Ada", "resigned"}, [2]string{"resign resigned", "wins"},
		[2]string{"new aborted --white Ada", "aborted"}, [2]string{"abort aborted", "aborted"},

		[2]string{"delete --older-than 0s --dry-run", "would delete 2 games, and spared 4"},
		[2]string{"delete --player ada --from 2000 --dry-run", "would delete 2 games, and spared 2"},
		[2]string{"delete --older-than 0s --status ongoing --dry-run", "would delete 4 games, and spared 0"},
		[2]string{"delete --player ada --result * --dry-run", "would delete 3 games, and spared 0"},
		[2]string{"list --status finished", "resigned"}, [2]string{"export --status Finished", "0-1"},
		[2]string{"delete --status finished", "deleted 2 games, and spared 0"},
		[2]string{"delete --older-than 0s", "deleted 0 games, and spared 4"},
		[2]string{"list --status unspecified", "wants a state"},
	)
}
