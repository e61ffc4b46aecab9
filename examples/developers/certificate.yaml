# A certificate has less than 14 days left. A host that is down is an error, not news.
- id: certificate
  run: |
    cert=$(openssl s_client -connect example.com:443 -servername example.com </dev/null 2>/dev/null | openssl x509 2>/dev/null) ||
      { echo "no certificate came from example.com" >&2; exit 2; }
    openssl x509 -checkend $((14 * 86400)) <<<"$cert" >/dev/null && exit 1
    echo "The certificate of example.com expires on $(openssl x509 -noout -enddate <<<"$cert" | cut -d= -f2)."
  every: daily
  repeat: true
