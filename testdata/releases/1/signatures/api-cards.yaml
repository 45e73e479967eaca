url: https://shop.example/teas
api:
  url: https://shop.example/more?page=1&after=0
  count: [{at: query.page, by: page, start: 1}]
  carry: [{at: query.after, from: $.last, as: unix}]
  size: {value: 12}
  records: $.html
  base: https://shop.example/teas
  cards:
    card: li.tea
    alike: true
    fields: [{name: title, place: h2}, {name: '', place: b}, {name: tags, place: span.tag, all: true}]
