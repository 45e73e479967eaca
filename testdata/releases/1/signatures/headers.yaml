url: https://shop.example/teas
headers: {x-shop: north, Accept-Language: de}
