url: https://shop.example/teas
