// Type-checks the module in the working folder, with its tests, once for each line of input.
// It prints each error as "path<TAB>line<TAB>message", and then an empty line. Dependencies are loaded only once.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type checker struct {
	positions *token.FileSet
	outside   types.Importer
	sources   map[string][]string
	checked   map[string]*types.Package
}

func (c *checker) Import(path string) (*types.Package, error) {
	if c.sources[path] == nil {
		if c.checked[path] == nil {
			loaded, err := c.outside.Import(path)
			c.checked[path] = loaded
			return loaded, err
		}
	} else if c.checked[path] == nil {
		var files []*ast.File
		for _, name := range c.sources[path] {
			file, _ := parser.ParseFile(c.positions, name, nil, 0)
			files = append(files, file)
		}
		config := types.Config{Importer: c, Error: func(err error) {
			fault := err.(types.Error)
			at := c.positions.Position(fault.Pos)
			fmt.Printf("%s\t%d\t%s\n", at.Filename, at.Line, strings.Join(strings.Fields(fault.Msg), " "))
		}}
		c.checked[path], _ = config.Check(path, c.positions, files, nil)
	}
	return c.checked[path], nil
}

func main() {
	format := `{{.Dir}}|{{.ImportPath}}|{{join .GoFiles " "}} {{join .TestGoFiles " "}}
{{.Dir}}|{{.ImportPath}}_test|{{join .XTestGoFiles " "}}`
	listing, err := exec.Command("go", "list", "-f", format, "./...").Output()
	if err != nil {
		panic(err)
	}
	positions := token.NewFileSet()
	c := checker{positions, importer.ForCompiler(positions, "source", nil), map[string][]string{}, map[string]*types.Package{}}
	for _, line := range strings.Split(strings.TrimSpace(string(listing)), "\n") {
		parts := strings.Split(line, "|")
		for _, name := range strings.Fields(parts[2]) {
			c.sources[parts[1]] = append(c.sources[parts[1]], filepath.Join(parts[0], name))
		}
	}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); fmt.Println() {
		for path := range c.sources {
			delete(c.checked, path)
		}
		for path := range c.sources {
			c.Import(path)
		}
	}
}
