package readapi

import (
	"cmp"
	"strings"

	"linkdesk/domain"
	"linkdesk/internal/web"
)

// readPeriod reads the parameters from, to, interval and tz.
func readPeriod(p web.Params) (domain.PeriodRequest, error) {
	from, badFrom := readBound(p, "from")
	to, badTo := readBound(p, "to")
	interval, badInterval := web.OneOf(p, "interval", domain.Hourly, domain.Daily, domain.Weekly, domain.Monthly)
	// A query turns the unescaped "+" of Etc/GMT+5 into a space.
	zone, badZone := domain.ParseZone("tz", strings.ReplaceAll(cmp.Or(p.Text("tz"), "UTC"), " ", "+"))
	return domain.PeriodRequest{From: from, To: to, Interval: interval, Zone: zone},
		cmp.Or(badFrom, badTo, badInterval, badZone)
}

// ReadStatsRequest reads the parameters of readPeriod, and owner, tag and host.
func ReadStatsRequest(p web.Params) (StatsRequest, error) {
	period, badPeriod := readPeriod(p)
	tag, badTag := readTag(p)
	host, badHost := readHost(p)
	return StatsRequest{Period: period, Owner: p.Text("owner"), Tag: tag, Host: host}, cmp.Or(badPeriod, badTag, badHost)
}

// readTag returns the tag parameter as a link would store it, or "".
func readTag(p web.Params) (string, error) {
	if p.Text("tag") == "" {
		return "", nil
	}
	tags, err := domain.ParseTags([]string{p.Text("tag")})
	if err != nil || len(tags) != 1 {
		return "", web.BadParam("tag", "must be one tag, such as spring")
	}
	return tags[0], nil
}

// readHost returns the host parameter as a link would store it, or "".
func readHost(p web.Params) (domain.Host, error) {
	if p.Text("host") == "" {
		return "", nil
	}
	host, err := domain.ParseHost(p.Text("host"))
	if err != nil {
		return "", web.BadParam("host", "must be a host name, such as partner.example")
	}
	return host, nil
}
