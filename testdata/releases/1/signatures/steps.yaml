url: https://shop.example/teas
more: scroll
before:
  - {fill: '#q', value: green}
  - {select: '#sort', value: price}
  - {click: button.go}
  - {press: Enter}
  - {wait: li.tea}
