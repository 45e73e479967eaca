url: https://shop.example/teas
headers: {Cookie: 'region=north; member=1'}
