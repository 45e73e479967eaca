url: https://shop.example/teas
auth: login.json
