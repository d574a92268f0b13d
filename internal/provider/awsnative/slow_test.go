//go:build slow

package awsnative_test

func init() { sweepEvery = 1 }
