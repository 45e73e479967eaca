url: https://shop.example/teas
logged_in: .account
