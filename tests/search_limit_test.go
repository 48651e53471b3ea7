package tests

import "testing"

func TestASearchOffersNoMoreFaultsThanItsRunAllows(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	s := serve(t)
	p := openTab(t, s.url)
	for _, c := range []struct{ limit, asked, want string }{
		{"", "", "1 of 0,1,2"},
		{"&faults=2", "", "2 of 0,1,2"},
		{"&faults=1", "&faults=2", "1 of 0,1"},
		{"&faults=1", "&faults=0", "0 of 0,1"},
		{"&faults=0", "", "0 of 0"},
	} {
		p.visit(s.runLink("fen=&move=e4"+c.limit) + "&tab=search" + c.asked)
		await[bool](p, `((menu) => menu && menu.value + " of " + [...menu.options].map((option) => option.value) === %s)(
			document.querySelector("[aria-label=Faults]"))`, c.want)
		p.shows("[aria-label=Faults]", "")
	}
}
