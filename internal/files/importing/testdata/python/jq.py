"""Stands in for the binding that urlwatch uses, which Debian lacks, with jq itself."""
import json
import subprocess


def text(query, value):
    return subprocess.check_output(["jq", "-c", query], input=json.dumps(value), text=True).strip()
