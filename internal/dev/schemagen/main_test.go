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
	current, err := readCurrent()
	if err != nil {
		t.Fatal(err)
	}
	want := overlay(committed, current.types)
	for name := range want {
		if JSON(t, committed[name]) != JSON(t, want[name]) {
			t.Errorf("%s is out of date in %s: run go generate ./...", name, modelFile)
		}
	}
}

func TestThePlainFieldsAreCurrent(t *testing.T) {
	current, err := readCurrent()
	if err != nil {
		t.Fatal(err)
	}
	if have, err := os.ReadFile("../../../" + plainFieldsFile); err != nil || !bytes.Equal(have, current.plainFields()) {
		t.Errorf("%s is out of date (%v): run go generate ./...", plainFieldsFile, err)
	}
}
