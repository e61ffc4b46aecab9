# A DNS record has its new value, as Google's public resolver sees it.
- id: dns
  url: https://dns.google/resolve?name=www.example.com&type=A
  when: |
    .Answer[]? | select(.data == "192.0.2.10") | "\(.name) now points to \(.data)"
  every: 2m
