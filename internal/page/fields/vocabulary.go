package fields

import "strings"

// vocabulary has the words that say what a value is when they stand in a class, an itemprop or an address.
// Each line is a column's name, and any other words for it. Programmers write these in English everywhere.
var vocabulary = synonyms(`
	title headline heading subject tit ttl
	name
	subtitle subheading subhead tagline
	description desc blurb synopsis intro dek deck
	summary
	excerpt
	snippet snip
	teaser
	abstract
	body message
	comment
	author authors byline username creator poster writer user nickname
	user_title usertitle
	job_title jobtitle
	employer
	company organization organisation
	seller merchant
	vendor
	supplier
	provider
	brand
	manufacturer
	maker
	publisher
	source
	artist
	category categories cat
	channel
	tag tags
	topic topics
	genre genres
	keyword keywords
	skill skills
	feature features
	badge
	status
	availability
	stock
	condition
	price cost
	discount saving savings
	salary wage compensation
	shipping delivery
	date published pubdate timestamp datetime posted created
	updated modified
	edited edit
	time
	duration runtime
	year
	deadline
	location locality
	place
	venue
	city
	town
	country
	address
	distance
	phone telephone tel
	email
	rating stars rated
	score points
	rank
	reviews
	comments
	replies answers
	views
	likes
	votes
	reactions
	sku
	isbn
	model
	version
	language lang
	color colour
	format
	type
	level
	role
	department
	signature
	quote
	caption
	attachment attachments
	avatar
	logo
`)

func synonyms(lines string) map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(lines) {
		words := strings.Fields(line)
		for _, word := range words {
			names[word] = words[0]
		}
	}
	return names
}
