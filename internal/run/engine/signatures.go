package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// signatures stand for parts of a profile. What was stored under one is good only while that stays the same.
type signatures struct {
	planSignature     string // how a list is read
	frontierSignature string // what a record is made of
	fieldsStamp       string // what is taken from a record's own page
	runSignature      string // all that a run reads
}

func (v *Visitor) signatures() (s signatures) {
	site := v.job.Site
	s.planSignature = digest(site.Card, site.More, site.Key, site.API, site.Fields, site.Locale, site.Before, v.access.HasLogin())
	s.frontierSignature = digest(s.planSignature, site.Detail)
	if site.Detail != nil {
		s.fieldsStamp = digest(site.Detail.Fields, site.Locale)
	}
	// Under another login a run is not resumed: what it has read may be a guest's list.
	s.runSignature = digest(s.planSignature, v.addresses, fmt.Sprint(v.whole), site.Split, site.Detail, v.job.Mode, v.access.Login, v.access.Headers)
	return s
}

func digest(values ...any) string {
	text, _ := json.Marshal(values) // plain data always encodes
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}
