"""The practice table's page in the browser. `preview.py` serves it, and `files.py` changes how it looks."""
