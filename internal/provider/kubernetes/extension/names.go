package extension

import (
	"slices"
	"strconv"
	"strings"

	"tenon/internal/provider/kubernetes/api"
)

// A nested type is named after its parent and its field, so two can want one name: spec.tls.config and spec.tlsConfig.
// The generators also add endings to each name, so spec.patch, spec.args and spec.output all clash with spec itself.

// The endings that the generators give to the names of a type and of its Patch.
var (
	typeEndings    = []string{"", "Args", "ArgsDict", "Input", "Output", "Ptr", "PtrInput", "PtrOutput", "Array", "ArrayInput", "ArrayOutput"}
	mapItemEndings = slices.Concat(typeEndings, []string{"Map", "MapInput", "MapOutput"})
	kindEndings    = slices.Concat(mapItemEndings, []string{"State", "Type", "List", "ListArgs", "ListInput", "ListOutput", "ListType"})
)

// claim returns a name that is free with all the endings: the wanted one, or that with a number after it.
func (c *converter) claim(wanted api.Name, endings []string) api.Name {
	name := wanted
	for n := 2; slices.ContainsFunc(spellings(name, endings), func(s string) bool { return c.taken[s] }); n++ {
		name = wanted + api.Name(strconv.Itoa(n))
	}
	c.reserve(name, endings)
	return name
}

func (c *converter) reserve(name api.Name, endings []string) {
	for _, spelling := range spellings(name, endings) {
		c.taken[spelling] = true
	}
}

func spellings(name api.Name, endings []string) []string {
	var all []string
	for _, ending := range endings {
		all = append(all, strings.ToLower(string(name)+ending), strings.ToLower(string(name)+"Patch"+ending))
	}
	return all
}
