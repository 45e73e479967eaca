package web

import "github.com/pagedrain/pagedrain/internal/serve/siteform"

func (siteFormView) AlertEvents() []siteform.EventChoice { return siteform.EventChoices }

func (siteFormView) AddressGuides() []siteform.AddressGuide { return siteform.AddressGuides }

func (siteFormView) Services(alert siteform.Alert) selectView {
	services := selectView{[]option{{"", "Slack, Discord, or an address that I have"}}, string(alert.Parts.Service)}
	for _, guide := range siteform.AddressGuides {
		services.Options = append(services.Options, option{string(guide.Service), guide.Label})
	}
	return services
}

func (v siteFormView) WatchedColumn(watch siteform.Watch) selectView {
	return selectView{append([]option{{"", "A column…"}}, v.Watchable...), watch.Column}
}

func (siteFormView) WatchedChange(watch siteform.Watch) selectView {
	return selectView{[]option{
		{string(siteform.Changes), "changes"},
		{string(siteform.Drops), "drops"},
		{string(siteform.Rises), "rises"},
		{string(siteform.Below), "goes below"},
		{string(siteform.Above), "goes above"},
	}, string(watch.Change)}
}

// ShownControl returns the id that a control's mistake links to. An alert's address field is hidden while a guide is followed.
func (v siteFormView) ShownControl(control string) string {
	for _, alert := range v.Alerts {
		if alert.Control() == control && alert.Parts.Service != "" {
			return control + "-service"
		}
	}
	return control
}
