url: https://shop.example/teas
more: {link: a.next}
fields: {link: {css: a, type: url}}
detail: {follow: link, fields: {text: .text}}
