url: https://shop.example/teas?from={from}&to={to}
split: {range: [2020-01-01, 2024-06-30], cap: 1000}
