# A package has a new version.
- id: new-version
  url: https://pypi.org/pypi/PACKAGE/json
  jq: .info.version
  newer_than: 3.9
  link: https://pypi.org/project/PACKAGE/
