"""Stands in for the binding that urlwatch uses, which Debian lacks, with Poppler itself."""
import subprocess


def PDF(file, password=""):
    return subprocess.check_output(["pdftotext", "-", "-"], input=file.read()).decode().split("\f")
