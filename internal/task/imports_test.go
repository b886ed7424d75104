package task

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// The two programs are shipped to every node, so they carry neither an engine nor the report. Package net
// would make them dynamically linked under a plain go install.
func TestMapperAndReducerStopAtThisPackage(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../../mapper/gevmap", "../../reducer/gevreduce").Output()
	if err != nil || !strings.Contains(string(out), "internal/task\n") {
		t.Fatalf("go list gave %v: %s", err, out)
	}
	if found := regexp.MustCompile(`gevreg/internal/(engine|report).*|(?m:^net$)`).FindAllString(string(out), -1); found != nil {
		t.Errorf("they import %v", found)
	}
}
