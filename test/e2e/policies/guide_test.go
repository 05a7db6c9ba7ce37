package policies_test

import "testing"

func TestTheGuideWorksAsWritten(t *testing.T) {
	sh := suite.Scope(t).Terminal()
	sh.InstallCRD("example.com/v1", "Widget")
	sh.Follow("guides/policies.md", "")
}
