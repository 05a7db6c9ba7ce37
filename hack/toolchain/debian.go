package main

import (
	"context"
	"os/exec"
)

func hasApt() bool {
	_, err := exec.LookPath("apt-get")
	return err == nil
}

// unpackDebian leaves the system alone: it needs no root, and starts no service. apt checks the archive's signature.
func unpackDebian(ctx context.Context, p program, home string) error {
	const script = `mkdir -p "$0/work/lists/partial" "$0/bin" && cd "$0/work" &&
		apt="apt-get -qq -o Dir::State::Lists=$PWD/lists -o Dir::Cache=$PWD/cache" &&
		$apt update && $apt download "$1" && dpkg-deb --extract ./*.deb root &&
		mv "root/usr/bin/$2" ../bin && cd .. && rm -r work`
	return run(ctx, nil, "sh", "-c", script, home, p.debian, p.name)
}
