url: https://shop.example/teas
api: {url: "https://shop.example/all", cards: {card: li}}
