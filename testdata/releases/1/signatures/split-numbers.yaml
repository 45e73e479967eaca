url: https://shop.example/teas?min={from}&max={to}
split: {range: [0, 99.99], cap: 100}
