//go:build !linux

package gctuner

func unmapProgram() {}
