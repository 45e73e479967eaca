url: https://shop.example/teas
fields:
  title: {json: $.name}
api:
  method: POST
  url: https://shop.example/api?page=001&size=20&after=x&skip=0
  headers: {Content-Type: application/json, X-Token: a}
  body: '{"q": "<tea>"}'
  session: [header.X-Token]
  refresh: [{at: header.X-Token, from: $.token}]
  count: [{at: query.page, by: page, start: 1, step: 2, width: 3}, {at: query.skip, by: offset, start: 0}]
  carry: [{at: query.after, from: $.next, part: query.after, first: omit}]
  first: {query.page: first}
  size: {at: query.size, value: 20}
  records: $.items
  keyed: true
  order: $.ids
  except: $.advert
  unwrap: $.node
  columns: [id, name]
  more: $.more
  done: $.done
  total: $.total
  pages: $.pages
