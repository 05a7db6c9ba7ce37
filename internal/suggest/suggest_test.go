package suggest

import "testing"

func TestNearest(t *testing.T) {
	choices := []string{"timeout", "body_limit", "addr", "ttl"}
	for word, want := range map[string]string{
		"body_limt": "body_limit", "timeuot": "timeout", "TIMEOUT": "timeout", "address_book": "", "x": "",
	} {
		if got, _ := Nearest(word, choices); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
