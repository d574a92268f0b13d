package main

import (
	"bytes"
	"os"
	"testing"

	. "tenon/internal/dev/testbed"
	"tenon/internal/provider/kubernetes/api"
)

func TestTheModelIsCurrent(t *testing.T) {
	committed, err := api.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	want, err := withCurrent(committed)
	if err != nil {
		t.Fatal(err)
	}
	for name := range want {
		if JSON(t, committed[name]) != JSON(t, want[name]) {
			t.Errorf("%s is out of date in %s: run go generate ./...", name, modelFile)
		}
	}
}

func TestThePlainFieldsAreCurrent(t *testing.T) {
	linked, err := loadCompiled()
	if err != nil {
		t.Fatal(err)
	}
	if have, err := os.ReadFile("../../../" + plainFieldsFile); err != nil || !bytes.Equal(have, plainFields(linked)) {
		t.Errorf("%s is out of date (%v): run go generate ./...", plainFieldsFile, err)
	}
}
