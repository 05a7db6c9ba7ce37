// Command image wraps static Linux binaries in a container image, with no
// container engine and no base image. The same binary gives the same digest.
//
// Usage:
//
//	image BINARY ARCH VERSION OUTPUT.tar      one architecture, as `docker save` writes it
//	image -oci VERSION OUTPUT.tar BINARY...   several architectures, as an OCI layout
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	switch {
	case len(args) >= 4 && args[0] == "-oci":
		return writeLayout(args[1], args[2], args[3:])
	case len(args) == 4:
		return write(args[0], args[1], args[2], args[3])
	}
	return errors.New("usage: image BINARY ARCH VERSION OUTPUT.tar, or image -oci VERSION OUTPUT.tar BINARY [BINARY]")
}

func write(binary, arch, version, output string) error {
	tag, err := name.NewTag("upfront:" + version)
	if err != nil {
		return err
	}
	image, err := imageOf(binary, arch, version)
	if err != nil {
		return err
	}
	manifest, err := image.Manifest()
	if err != nil {
		return err
	}
	mebibytes := float64(manifest.Layers[0].Size) / (1 << 20)
	fmt.Printf("Writing %s: upfront:%s for linux/%s, %.0f MiB compressed\n", output, version, arch, mebibytes)
	return tarball.WriteToFile(output, tag, image)
}
