// Command rulesdoc writes the rule reference.
//
// Usage: rulesdoc FILE
package main

import (
	"log"
	"os"

	"upfront.dev/upfront/cmd/upfront/internal/explain"
)

func main() {
	catalog, err := explain.Load()
	if err == nil {
		err = os.WriteFile(os.Args[1], []byte(catalog.Reference()), 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}
