package report

import "testing"

func TestWrappableEscapesAndMarksTheJoints(t *testing.T) {
	const want = `y~a+<wbr>b + &lt;i&gt; x--y <span class="flag">--cost-miss</span> 5`
	if got := wrappable("y~a+b + <i> x--y --cost-miss 5"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
