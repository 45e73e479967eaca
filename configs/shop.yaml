# Run it with: pagedrain run configs/shop.yaml
# Only url is needed. docs/profiles.md lists every key.

name: shop # the records are stored under this name

url: # one address, or several; each is a list of its own
  - https://shop.example/catalog/hats
  - https://shop.example/catalog/scarves

# pagedrain finds these three by itself. Name them where it picks the wrong ones.
card: article.product # one entry of the list
more: {click: button.load-more} # or scroll, or {link: li.next a}
key: url # the field that tells records apart

delay: 2s # between two requests to the site
robots: obey # or ignore, for a site that allows you
