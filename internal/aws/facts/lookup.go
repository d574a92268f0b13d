package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// About gathers the rows that name a type, such as AWS::EC2::VPC.
func About(typeName string) Facts {
	all := Facts{Defaults: map[string]string{}}
	for _, row := range Table {
		if row.Types != everyType && !slices.Contains(strings.Fields(row.Types), strings.TrimPrefix(typeName, "AWS::")) {
			continue
		}
		all.SharedLists = append(all.SharedLists, row.SharedLists...)
		all.Spellings = append(all.Spellings, row.Spellings...)
		all.Claims = append(all.Claims, row.Claims...)
		maps.Copy(all.Defaults, row.Defaults)
		all.NameLength = cmp.Or(row.NameLength, all.NameLength)
		all.NameSuffix, all.SuffixIf = cmp.Or(row.NameSuffix, all.NameSuffix), cmp.Or(row.SuffixIf, all.SuffixIf)
		all.NamePattern = cmp.Or(row.NamePattern, all.NamePattern)
		all.Sequences = append(all.Sequences, row.Sequences...)
		all.LosesData = all.LosesData || row.LosesData
	}
	return all
}
