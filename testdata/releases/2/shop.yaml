url: http://127.0.0.1:35551/list
card: .product
key: link
fields:
  title: h3 a
  link: {css: h3 a, attr: href, type: url}
  price: {css: .price, type: money, required: true}
  shown: .price
detail:
  follow: link
  fields:
    about: '#about'
    sku: $.scripts.Product.sku
