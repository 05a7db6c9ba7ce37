package gctuner

import (
	"os"
	"regexp"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
)

// residentCode finds the resident size of the first mapping of code, which is the program's.
var residentCode = regexp.MustCompile(`(?s) r-xp .*?\nRss: +(\d+) kB`)

func TestUnmappingFreesThePagesOfCodeAndTheProgramGoesOn(t *testing.T) {
	g := NewWithT(t)
	resident := func() int {
		mappings, err := os.ReadFile("/proc/self/smaps")
		g.Expect(err).NotTo(HaveOccurred())
		kibibytes, err := strconv.Atoi(string(residentCode.FindSubmatch(mappings)[1]))
		g.Expect(err).NotTo(HaveOccurred())
		return kibibytes
	}
	before := resident()
	unmapProgram()
	g.Expect(resident()).To(BeNumerically("<", before))
}
