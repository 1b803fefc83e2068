"""Other programs' stores of models."""

import hashlib
import json


def add_blob(store, content):
    digest = hashlib.sha256(content).hexdigest()
    (store / "blobs").mkdir(parents=True, exist_ok=True)
    (store / "blobs" / f"sha256-{digest}").write_bytes(content)
    return f"sha256:{digest}"


def add_to_ollama(store, name, host="registry.ollama.ai", **layers):
    """`name` is `namespace/model/tag`, and each layer a file's content."""
    manifest = store / "manifests" / host / name
    manifest.parent.mkdir(parents=True, exist_ok=True)
    listed = [
        {"mediaType": f"application/vnd.ollama.image.{kind}", "digest": add_blob(store, content)}
        for kind, content in layers.items()
    ]
    config = add_blob(store, json.dumps({"model_type": "3.2M", "file_type": "Q8_0"}).encode())
    manifest.write_text(json.dumps({"schemaVersion": 2, "config": {"digest": config}, "layers": listed}))
