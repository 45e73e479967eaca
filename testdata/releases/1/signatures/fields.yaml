url: ['https://shop.example/teas?page=[1-3]&q=a', https://shop.example/cups]
card: ul > li.tea
more: {click: button.more}
key: [link, title]
locale: de-DE
fields:
  title: {css: h2, required: true}
  link: {css: a, attr: href, type: url}
  price: {css: .price, regex: '<(.+) €>', type: number, default: '1', min: '0', max: '900'}
  stock: {css: .stock, map: {ja: 'yes', nein: ''}}
  tags: {css: .tag, all: true}
detail:
  follow: link
  refresh: changed
  fields:
    weight: {css: .weight, type: number}
track: [price]
stop_after_known: 20
delay: 2s
robots: ignore
schedule: '0 6 * * *'
timezone: Europe/Berlin
