// Package geoip finds an address's country in a MaxMind DB file. It keeps no address, and no error holds one.
package geoip

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"github.com/oschwald/maxminddb-golang/v2"

	"linkdesk/domain"
)

const (
	maxFileBytes = 1 << 30
	// trialNetworks is how many networks Open reads in search of a country.
	trialNetworks = 10_000
)

// Countries is safe for concurrent use. Its zero value knows no country.
type Countries struct{ reader *maxminddb.Reader }

// Open reads the whole file, since a mapped one would crash the process when an update overwrote it.
// An empty path gives the zero Countries.
func Open(path string) (Countries, error) {
	if path == "" {
		return Countries{}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return Countries{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return Countries{}, fmt.Errorf("%s is not a file of at most 1 GiB", path)
	}
	content, err := os.ReadFile(path) //nolint:gosec // the operator names the file
	if err != nil {
		return Countries{}, err
	}
	reader, err := maxminddb.OpenBytes(content)
	if err == nil {
		err = try(reader)
	}
	if err != nil {
		return Countries{}, fmt.Errorf("%s is not an unpacked .mmdb file of countries: %w", path, err)
	}
	return Countries{reader}, nil
}

// try refuses a file of something else, such as network owners, which would make every click's country unknown.
func try(reader *maxminddb.Reader) error {
	tried := 0
	for network := range reader.Networks() {
		if err := network.Err(); err != nil {
			return err
		}
		if countryIn(network) != domain.UnknownCountry {
			return nil
		}
		if tried++; tried == trialNetworks {
			break
		}
	}
	return errors.New("its networks have no country.iso_code or country_code")
}

// Of returns an ISO 3166 code, or domain.UnknownCountry.
func (c Countries) Of(address netip.Addr) string {
	address = address.Unmap()
	if c.reader == nil || !address.IsGlobalUnicast() || address.IsPrivate() {
		return domain.UnknownCountry
	}
	return countryIn(c.reader.Lookup(address))
}

// countryIn reads the layout of GeoLite2 and DB-IP, then the flat one. It leaves out registered_country, which is
// where a network's owner is. ZZ is DB-IP's code for nowhere.
func countryIn(network maxminddb.Result) string {
	var code string
	if err := network.DecodePath(&code, "country", "iso_code"); err != nil || code == "" {
		if network.DecodePath(&code, "country_code") != nil {
			return domain.UnknownCountry
		}
	}
	if len(code) != 2 || code == "ZZ" || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return domain.UnknownCountry
	}
	return code
}
