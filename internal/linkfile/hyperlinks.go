package linkfile

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

const workbookPart = "xl/workbook.xml"

var hyperlinkFormula = regexp.MustCompile(`(?i)^\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]`)

// hyperlinks maps a sheet's cells, such as A2, to their targets. It reads the XML itself because excelize loads the
// whole sheet and searches every hyperlink for each cell. It also notices broken XML, which excelize takes as the end.
func hyperlinks(archive *zip.Reader, sheet string) (map[string]string, error) {
	parts, err := relations(archive, workbookPart)
	if err != nil {
		return nil, err
	}
	var part string
	err = elements(archive, workbookPart, func(e xml.StartElement, _ *xml.Decoder) error {
		if e.Name.Local == "sheet" && attribute(e, "name") == sheet {
			part = parts[attribute(e, "id")]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !path.IsAbs(part) {
		part = path.Join(path.Dir(workbookPart), part)
	}
	part = strings.TrimPrefix(part, "/")
	targets, err := relations(archive, part)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	links, cell := map[string]string{}, ""
	return links, elements(archive, part, func(e xml.StartElement, decoder *xml.Decoder) error {
		switch e.Name.Local {
		case "c":
			cell = attribute(e, "r")
		case "f":
			var formula string
			if err := decoder.DecodeElement(&formula, &e); err != nil {
				return err
			}
			if match := hyperlinkFormula.FindStringSubmatch(formula); match != nil {
				links[cell] = match[1]
			}
		case "hyperlink":
			target := targets[attribute(e, "id")]
			if fragment := attribute(e, "location"); target != "" && fragment != "" {
				target += "#" + fragment
			}
			first, _, _ := strings.Cut(attribute(e, "ref"), ":")
			links[first] = target
		}
		return nil
	})
}

// relations maps the ids that a part uses to what they stand for.
func relations(archive *zip.Reader, part string) (map[string]string, error) {
	targets := map[string]string{}
	name := path.Join(path.Dir(part), "_rels", path.Base(part)+".rels")
	return targets, elements(archive, name, func(e xml.StartElement, _ *xml.Decoder) error {
		targets[attribute(e, "Id")] = attribute(e, "Target")
		return nil
	})
}

func elements(archive *zip.Reader, part string, each func(xml.StartElement, *xml.Decoder) error) error {
	file, err := archive.Open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	for decoder := xml.NewDecoder(file); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if element, ok := token.(xml.StartElement); ok {
			err = each(element, decoder)
		}
		if err != nil {
			return err
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
