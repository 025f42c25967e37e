#!/usr/bin/env bash
# Install, train on the bundled audit corpus, and print nested entities.
set -euo pipefail
cd "$(dirname "$0")/.."

echo "Installing into .venv"
bash scripts/install.sh
.venv/bin/mpbcner train assets/audit/train.jsonl --labels assets/audit/labels.json \
    -o models/audit --overwrite
PYTHONUTF8=1 .venv/bin/python - <<'PYTHON'
import spacy

doc = spacy.load("models/audit")("2024年3月，青岚县水利局向青岚县人民医院迁建项目拨付了860万元。")
print(doc.text)
for span, score in zip(doc.spans["sc"], doc.spans["sc"].attrs["scores"]):
    print(f"{span.start_char:3} {span.end_char:3}  {span.label_:8} {score:.2f}  {span.text}")
PYTHON
