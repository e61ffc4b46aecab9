# One size is back in stock. Where the shop's data lists its sizes, the last two
# lines can be "variant: 42" and "in_stock: true".
- id: boots-42
  url: https://example.com/boots
  select: '[data-size="42"]'
  lacks: Sold out
