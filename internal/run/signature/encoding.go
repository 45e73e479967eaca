package signature

import (
	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// Each function here gives the hashed form of one section of the settings. The quoted names, their case and their
// order are frozen, whatever becomes of the Go fields beside them. A new member must use ifSet.

func more(m profile.More) object {
	return object{always("Scroll", m.Scroll), always("Click", m.Click), always("Link", m.Link)}
}

func field(f transform.Field) object {
	return object{
		always("Name", f.Name), always("CSS", f.CSS), always("Attr", f.Attr), always("JSON", f.JSON), always("All", f.All),
		always("Regex", f.Regex), always("Map", f.Map), always("Type", f.Type),
		always("Default", f.Default), always("Min", f.Min), always("Max", f.Max), always("Required", f.Required),
		ifSet("place", f.Place), ifSet("without", f.Without), ifSet("above", f.Above),
	}
}

func detail(d *profile.Detail) object {
	if d == nil {
		return nil
	}
	return object{always("Follow", d.Follow), always("Refresh", d.Refresh), always("Fields", each(d.Fields, field))}
}

func step(s profile.Step) object {
	return object{
		always("Fill", s.Fill), always("Select", s.Select), always("Click", s.Click),
		always("Press", s.Press), always("Wait", s.Wait), always("Value", s.Value),
	}
}

func split(s *profile.Split) object {
	if s == nil {
		return nil
	}
	return object{always("Range", s.Range), always("Cap", s.Cap)}
}

func wholeRange(r *span.Range) string {
	if r == nil {
		return "<nil>"
	}
	return r.Fill(span.From + ".." + span.To)
}

func api(r *recipe.Recipe) object {
	if r == nil {
		return nil
	}
	return object{
		ifSet("method", r.Method), always("url", r.URL), ifSet("headers", r.Headers), ifSet("body", r.Body),
		ifSet("session", r.Session), ifSet("refreshed", each(r.Refreshed, carry)),
		ifSet("counters", each(r.Counters, counter)), ifSet("carried", each(r.Carried, carry)),
		ifSet("first", r.First), ifSet("size", size(r.Size)),
		ifSet("records", r.Records), ifSet("keyed", r.Keyed), ifSet("order", r.Order), ifSet("except", r.Except),
		ifSet("unwrap", r.Unwrap), ifSet("columns", r.Columns), ifSet("cards", layout(r.Cards)), ifSet("base", r.Base),
		ifSet("more", r.More), ifSet("done", r.Done), ifSet("total", r.Total), ifSet("pages", r.Pages),
	}
}

func counter(c recipe.Counter) object {
	return object{always("at", c.At), always("by", c.By), always("start", c.Start), ifSet("step", c.Step), ifSet("width", c.Width)}
}

func carry(c recipe.Carry) object {
	return object{always("at", c.At), always("from", c.From), ifSet("part", c.Part), ifSet("as", c.As), ifSet("first", c.First)}
}

func size(s recipe.Size) object {
	if s == (recipe.Size{}) {
		return nil
	}
	return object{ifSet("at", s.At), always("value", s.Value)}
}

func layout(l *cards.Layout) object {
	if l == nil {
		return nil
	}
	return object{
		always("card", l.Card), ifSet("alike", l.Alike), ifSet("fields", each(l.Fields, layoutField)),
		ifSet("version", l.Version), ifSet("charset", l.Charset),
		ifSet("rest", l.Rest), ifSet("line", l.Line), ifSet("group", l.Group),
	}
}

func layoutField(f cards.Field) object {
	return object{always("name", f.Name), always("place", f.Place), ifSet("all", f.All)}
}

func storage(s browser.Storage) object {
	return object{always("cookies", each(s.Cookies, cookie)), always("origins", each(s.Origins, origin))}
}

func cookie(c browser.Cookie) object {
	return object{
		always("name", c.Name), always("value", c.Value), always("domain", c.Domain), always("path", c.Path),
		always("expires", c.Expires), always("httpOnly", c.HTTPOnly), always("secure", c.Secure), always("sameSite", c.SameSite),
	}
}

func origin(o browser.Origin) object {
	return object{always("origin", o.Origin), always("localStorage", each(o.LocalStorage, storageItem)), ifSet("indexedDB", string(o.IndexedDB))}
}

func storageItem(i browser.Item) object {
	return object{always("name", i.Name), always("value", i.Value)}
}
