package explain

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"upfront.dev/upfront/webhooks/guards/catalog"
)

// ListEntries writes one line for each entry of the catalog.
func ListEntries(out io.Writer) error {
	all, err := catalog.Load()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tKINDS\tDESCRIPTION")
	for _, entry := range all.Entries {
		description := entry.Policy.Annotations[catalog.DescriptionAnnotation]
		fmt.Fprintf(table, "%s\t%d\t%s\n", entry.Name, len(KindNames(entry)), description)
	}
	return table.Flush()
}

// KindNames returns each kind that an entry judges once, whatever its versions.
func KindNames(entry *catalog.Entry) (names []string) {
	for _, kind := range entry.Kinds() {
		if !slices.Contains(names, kind.Kind) {
			names = append(names, kind.Kind)
		}
	}
	return names
}
